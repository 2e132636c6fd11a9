import type { RefObject } from "preact";
import { useState } from "preact/hooks";

import { fetchEdgeFile, messageOf } from "../data/api";
import { sentence } from "../format";
import type { Graph } from "../graph/graph";

const KEEP_MILLISECONDS = 60_000;

function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}

interface Props {
  project: string;
  /** Absent in views without a graph. */
  graph?: RefObject<Graph>;
}

export function Downloads({ project, graph }: Props) {
  const [open, setOpen] = useState(false);
  const [failure, setFailure] = useState("");
  const item = (title: string, format: string, make = () => fetchEdgeFile(project, format)) => {
    const download = async () => {
      try {
        save(`${project}.${format}`, await make());
        setOpen(false);
      } catch (error) {
        setFailure(sentence(messageOf(error)));
      }
    };
    return (
      <li>
        <button name={format} onClick={() => void download()}>
          {title}
        </button>
      </li>
    );
  };
  const picture = () => graph?.current?.picture() ?? Promise.reject(new Error("no graph is shown"));
  return (
    <div
      class="downloads"
      onKeyDown={(event) => {
        if (event.key !== "Escape" || !open) return;
        event.preventDefault();
        setOpen(false);
      }}
      onFocusOut={({ currentTarget, relatedTarget }) =>
        setOpen(open && currentTarget.contains(relatedTarget as Node | null))
      }
    >
      <button
        name="download"
        aria-expanded={open}
        onClick={() => {
          setOpen(!open);
          setFailure("");
        }}
      >
        Download
      </button>
      {open && (
        <ul class="menu" onMouseDown={(event) => event.preventDefault()}>
          {item("Table of the top edges (TSV)", "tsv")}
          {item("Network for Cytoscape (GraphML)", "graphml")}
          {graph && item("Picture of this graph (PNG)", "png", picture)}
          {failure && <li role="alert">{failure}</li>}
        </ul>
      )}
    </div>
  );
}
