import type { Edge } from "./data/edges";
import { geneLink, link } from "./route";

export const GeneLink = ({ gene }: { gene: string }) => <a href={geneLink(gene)}>{gene}</a>;

export const verb = (weight: number): string => (weight < 0 ? "represses" : "activates");

/** An arrow or a bar: the shape tells the sign as well as the colour does. */
export const Sign = ({ weight }: { weight: number }) => (
  <svg class={`sign ${verb(weight)}`} viewBox="0 0 20 10" role="img" aria-label={verb(weight)}>
    <path d={weight < 0 ? "M1 5h17M18 0.5v9" : "M1 5h17M14 1l4.5 4L14 9"} />
  </svg>
);

export const edgeLink = ({ regulator, target }: Edge): string => link({ regulator, target });

export const EdgeLink = ({ edge }: { edge: Edge }) => (
  <a class="edge" href={edgeLink(edge)}>
    {edge.regulator} <Sign weight={edge.weight} /> {edge.target}
  </a>
);
