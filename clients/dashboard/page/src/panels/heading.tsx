import type { ComponentChildren } from "preact";

/** A panel's title, with a link that closes it. */
export const Heading = ({ close, children }: { close: string; children: ComponentChildren }) => (
  <div class="heading">
    <h2 tabIndex={-1}>{children}</h2>
    <a class="close" href={close} aria-label="Close" title="Close (Esc)">
      ×
    </a>
  </div>
);
