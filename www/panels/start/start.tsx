// The empty page.

import { IconButton } from "../../ui/icon.tsx";
import { openPageMenu } from "../header/page-menu.ts";
import { openProfileExample, openRegressionExample, openTimelineExample } from "./examples.ts";
import { chooseFiles } from "./inputs.tsx";
import { Recipes } from "./recipes.tsx";

export function Start() {
  return (
    <main class="start">
      <div class="start-menu">
        <IconButton icon="more" label="Theme, keys and more" onClick={openPageMenu} />
      </div>
      <div class="start-column">
        <h1>
          <Logo />
          profscope
        </h1>
        <p class="start-lead">
          See where a program spends its time or memory, and what changed between two builds.
        </p>
        <p class="dim">Your files stay on this computer. This page works offline.</p>
        <div class="start-drop">
          <p class="start-lead">Drop profiles anywhere, with their binaries and sources</p>
          <p class="dim">
            Files, folders, archives or pasted text, in any order. To compare, drop the earlier build on the
            left.
          </p>
          <div class="start-buttons">
            <button type="button" class="primary" onClick={() => chooseFiles("candidate")}>
              Open files
            </button>
            <button type="button" onClick={() => chooseFiles("candidate", "folder")}>
              Open folder
            </button>
            <button
              type="button"
              title="A folder that has a folder, an archive or a file for each build"
              onClick={() => chooseFiles("candidate", "series")}
            >
              Open a series of builds
            </button>
          </div>
        </div>
        <div class="start-examples">
          <button type="button" onClick={openProfileExample}>
            <strong>Example: a profile</strong>{" "}
            <span class="dim">A Go program, down to its hottest line</span>
          </button>
          <button type="button" onClick={openRegressionExample}>
            <strong>Example: a regression</strong>{" "}
            <span class="dim">Five runs before a change, and five after</span>
          </button>
          <button type="button" onClick={openTimelineExample}>
            <strong>Example: a timeline</strong>{" "}
            <span class="dim">A threaded server, with a stall and a spike</span>
          </button>
        </div>
        <h2>How to record a profile</h2>
        <Recipes />
      </div>
    </main>
  );
}

function Logo() {
  return (
    <svg class="logo" viewBox="0 0 16 16" aria-hidden="true">
      <path class="logo-rest" d="M0 1h16v4H0zM11 6h5v4h-5z" />
      <path class="logo-hot" d="M0 6h10v4H0zM0 11h6v4H0z" />
    </svg>
  );
}
