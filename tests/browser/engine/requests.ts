/**
 * Tries each kind of request that the page or worker it runs in has, as `${url}KIND`, and waits for
 * all to end. It is sent to the browser as text, so it uses nothing from outside itself.
 */
export async function tryRequests(url: string): Promise<void> {
  const ended = (target: EventTarget) =>
    new Promise((resolve) => {
      for (const type of ["load", "error", "close"]) target.addEventListener(type, resolve);
    });
  const element = (tag: string, properties: object) =>
    ended(document.body.appendChild(Object.assign(document.createElement(tag), properties)));
  const everywhere = [
    () => fetch(`${url}fetch`, { mode: "no-cors" }),
    () => ended(new WebSocket(`${url.replace("http", "ws")}socket`)),
    () => ended(new EventSource(`${url}events`)),
    () => {
      const request = new XMLHttpRequest();
      request.open("GET", `${url}xhr`);
      request.send();
      return ended(request);
    },
  ];
  const inPage = [
    () => navigator.sendBeacon(`${url}beacon`),
    () => element("img", { src: `${url}image` }),
    () => element("script", { src: `${url}script` }),
    () => element("link", { rel: "stylesheet", href: `${url}style` }),
    () => element("iframe", { src: `${url}frame` }),
    () => new FontFace("probe", `url(${url}font)`).load(),
  ];
  const inWorker = [() => Reflect.get(self, "importScripts")(`${url}script`)];
  const attempts = [...everywhere, ...(typeof document === "undefined" ? inWorker : inPage)];
  await Promise.allSettled(attempts.map(async (attempt) => attempt()));
}
