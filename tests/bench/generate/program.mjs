// A made-up C++ server, large enough to strain a viewer, and seeded samples of it.

export const FUNCTIONS = 50_000;
const ROUTES = 20_000;
const LIBRARIES = ["server", "wire", "ledger", "planner", "cache", "audit", "media", "search", "auth"];
const THINGS = ["Order", "Invoice", "Session", "Lease", "Replica", "Digest", "Journal", "Quota", "Ticket"];
const ROLES = ["Reader", "Writer", "Store", "Router", "Builder", "Tracker", "Codec"];
const DEEDS = ["accept", "commit", "expire", "lookup", "measure", "refresh", "rewind", "settle", "verify"];
const SIGNATURES = ["()", "() const", "(unsigned long)", "(std::string_view, bool)", "(wire::Bytes const&)"];

/** Numbers from 0 up to 1, by Marsaglia's xorshift. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** An index below `count`, each about as likely as one over its rank. */
export const zipf = (random, count) => Math.floor((count + 1) ** random()) - 1;

function describe(index, random) {
  const any = (words) => words[Math.floor(random() * words.length)];
  const unit = Math.floor(index / 20);
  const library = LIBRARIES[unit % LIBRARIES.length];
  // Most names are plain; a few templates run to a thousand characters and more.
  const nesting = Math.min(5, Math.floor(Math.log(random()) / Math.log(0.3)));
  let type = `ledger::${any(THINGS)}`;
  for (let level = 1; level < nesting; level++) type = `std::deque<${type}, std::allocator<${type}> >`;
  const owner = `${any(THINGS)}${any(ROLES)}${unit}${nesting > 0 ? `<${type}>` : ""}`;
  return {
    index,
    name: index === 0 ? "main" : `${library}::${owner}::${any(DEEDS)}${index % 20}${any(SIGNATURES)}`,
    file: `src/${library}/unit${unit}.cc`,
    line: 1 + (index % 20) * 500,
    library: `/opt/lib${library}.so`,
    address: 0x500000 + index * 0x200,
  };
}

const shape = seeded(0);
export const functions = Array.from({ length: FUNCTIONS }, (_, index) => describe(index, shape));

/** Each function calls a handful of later ones, and now and then itself. */
function calleeOf({ index }, random) {
  const site = zipf(random, 8);
  const reach = Math.min(FUNCTIONS - 1 - index, 400 + Math.floor(index / 8));
  return site === 7 || reach === 0
    ? functions[index]
    : functions[index + 1 + ((Math.imul(index * 8 + site, 0x2545f491) >>> 0) % reach)];
}

/** Paths from `main`, 15 to 75 deep, each of which leaves an earlier one near its end. */
const routes = [];
while (routes.length < ROUTES) {
  const depth = 15 + Math.floor((shape() + shape()) * 30);
  const earlier = routes[Math.floor(shape() * routes.length)] ?? [functions[0]];
  const route = earlier.slice(0, depth - 1 - Math.floor(shape() * 8));
  while (route.length < depth) route.push(calleeOf(route.at(-1), shape));
  routes.push(route);
}

/** One sample's stack, outermost first. */
export function sample(random) {
  const stack = routes[random() < 0.3 ? Math.floor(random() * ROUTES) : zipf(random, ROUTES)].slice();
  while (random() < 0.5) stack.push(calleeOf(stack.at(-1), random));
  if (random() < 0.6) stack.push(functions[FUNCTIONS - 1 - zipf(random, FUNCTIONS - 1)]);
  return stack;
}
