import { engine } from "../../engine/index.ts";
import { popup } from "../../ui/popup.tsx";
import { useResult } from "../../ui/use-result.ts";

/** Opens the dialog with the version and the licences. */
export function openAbout(): void {
  popup.value = { title: `profscope ${engine.version}`, content: <About /> };
}

function About() {
  const licences = useResult(() => engine.licences());
  const rows = licences?.packages.map(
    ({ name, version, licence }) => `${`${name} ${version}`.padEnd(36)} ${licence}`,
  );
  return (
    <div class="about">
      <p>
        A profile analyzer in one HTML file, under the MIT or the Apache 2.0 licence, as you choose. It
        includes:
      </p>
      <textarea readOnly aria-label="Licences" value={[...(rows ?? []), "", licences?.texts].join("\n")} />
    </div>
  );
}
