// A box that suggests gene names as one types.
import { useMemo, useState } from "preact/hooks";

const SUGGESTIONS = 8;

/** Names that start with the text come first, the shortest of them leading. */
function suggest(genes: string[], typed: string): string[] {
  const text = typed.trim().toLowerCase();
  if (!text) return [];
  return genes
    .map((gene) => ({ gene, at: gene.toLowerCase().indexOf(text) }))
    .filter(({ at }) => at >= 0)
    .sort(
      (a, b) =>
        a.at - b.at ||
        a.gene.length - b.gene.length ||
        (a.gene === typed || (b.gene !== typed && a.gene < b.gene) ? -1 : 1),
    )
    .slice(0, SUGGESTIONS)
    .map(({ gene }) => gene);
}

interface Props {
  name: string;
  label: string;
  genes: string[];
  choose: (gene: string) => void;
}

export function GeneSearch({ name, label, genes, choose }: Props) {
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const options = useMemo(() => suggest(genes, text), [genes, text]);
  const type = (typed: string) => {
    setText(typed);
    setActive(0);
  };
  const pick = (gene: string | undefined) => {
    if (gene === undefined) return;
    type("");
    choose(gene);
  };
  const press = (event: KeyboardEvent) => {
    if (!text) return;
    if (event.key === "Enter") pick(options[active]);
    else if (event.key === "Escape") type("");
    else if (event.key === "ArrowDown")
      setActive(Math.max(0, Math.min(active + 1, options.length - 1)));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
    else return;
    event.preventDefault();
  };
  return (
    <div class="search">
      <input
        id={name}
        type="search"
        role="combobox"
        autocomplete="off"
        spellcheck={false}
        placeholder={label}
        aria-label={label}
        aria-expanded={text !== ""}
        aria-controls={`${name}-options`}
        aria-activedescendant={options.length > 0 ? `${name}-${active}` : undefined}
        value={text}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={press}
      />
      {text.trim() && (
        <ul
          id={`${name}-options`}
          class="menu"
          role="listbox"
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((gene, index) => (
            <li
              id={`${name}-${index}`}
              role="option"
              aria-selected={index === active}
              onClick={() => pick(gene)}
            >
              {gene}
            </li>
          ))}
          {options.length === 0 && <li class="muted">No gene has that in its name</li>}
        </ul>
      )}
    </div>
  );
}
