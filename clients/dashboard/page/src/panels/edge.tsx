// Why an edge is there, or is not.
import { ask } from "../data/api";
import { useQuery } from "../data/query";
import { count, decimal, integer, signed } from "../format";
import { GeneLink, Sign } from "../links";
import { Scatter } from "../plots/scatter";
import { ScoreHistory } from "../plots/score_history";
import { link, NO_EDGE } from "../route";
import type { Explanation } from "../silenced_pb";
import { Heading } from "./heading";
import { Pending } from "./pending";

const LISTED = 5;

function Figures({
  explanation: { correlation, weight, score, rank, pairs },
}: {
  explanation: Explanation;
}) {
  return (
    <dl class="figures">
      <div title="Within batches, direct and indirect together">
        <dt>Correlation</dt>
        <dd>{signed(correlation)}</dd>
      </div>
      <div title="The target's direct response, in standard deviations">
        <dt>Direct weight</dt>
        <dd>{signed(weight, 3)}</dd>
      </div>
      <div title="The weight beside the others into this target">
        <dt>Score</dt>
        <dd>{decimal(score)}</dd>
      </div>
      <div title={`Of ${count(pairs, "pair")}`}>
        <dt>Rank</dt>
        <dd>{rank > 0 ? integer(rank) : "–"}</dd>
      </div>
    </dl>
  );
}

function Evidence({
  explanation: { target, mediators, influential, perturbation },
}: {
  explanation: Explanation;
}) {
  return (
    <>
      {perturbation && perturbation.experiments > 0 && (
        <>
          <h3>Perturbations</h3>
          <p>
            In {count(perturbation.experiments, "experiment")} that perturbed the regulator, the
            target’s response was z = {signed(perturbation.z)}. Without them the score would be{" "}
            {decimal(perturbation.scoreWithout)}.
          </p>
        </>
      )}
      {mediators.length > 0 && (
        <table class="brief">
          <thead>
            <tr>
              <th>Other regulators</th>
              <th class="number">Correlation explained</th>
            </tr>
          </thead>
          <tbody>
            {mediators.slice(0, LISTED).map(({ gene, contribution }) => (
              <tr key={gene}>
                <td>
                  <a href={link({ regulator: gene, target })}>{gene}</a>
                </td>
                <td class="number">{signed(contribution, 3)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <table class="brief">
        <thead>
          <tr>
            <th>Influential experiments</th>
            <th class="number">Adds to correlation</th>
          </tr>
        </thead>
        <tbody>
          {influential.slice(0, LISTED).map(({ id, batch, perturbation: kind, influence }) => (
            <tr key={id}>
              <td>
                {id} <span class="muted">{[batch, kind].filter(Boolean).join(", ")}</span>
              </td>
              <td class="number">{signed(influence, 3)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

interface Props {
  project: string;
  version: string;
  regulator: string;
  target: string;
}

export function EdgePanel({ project, version, regulator, target }: Props) {
  const subject = JSON.stringify([regulator, target]);
  const value = { regulator, target };
  const explained = useQuery(subject, version, () =>
    ask(project, { case: "explain", value }, "explanation"),
  );
  const traced = useQuery(subject, version, () =>
    ask(project, { case: "history", value }, "history"),
  );
  const explanation = explained.value;
  return (
    <>
      <Heading close={link(NO_EDGE)}>
        <GeneLink gene={regulator} />{" "}
        {explanation?.rank ? <Sign weight={explanation.weight} /> : "and"}{" "}
        <GeneLink gene={target} />
      </Heading>
      {explanation ? (
        <>
          <Figures explanation={explanation} />
          <Scatter explanation={explanation} />
          <p class="summary">
            {explanation.summary
              .join(" ")
              .replaceAll(`${regulator} -> ${target}`, () => `${regulator} → ${target}`)}
          </p>
          <h3>History</h3>
          {traced.value ? <ScoreHistory history={traced.value} /> : <Pending query={traced} />}
          <Evidence explanation={explanation} />
        </>
      ) : (
        <Pending query={explained} />
      )}
    </>
  );
}
