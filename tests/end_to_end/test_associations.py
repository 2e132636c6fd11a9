"""Each way to build G and each form of silencing, against the paper's formulas written out."""
import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

from networks import assert_same, generate, parse
from programs import PLAIN

FORMS = ("none", "exact", "published")


def silence(g, form):
    """`g` is genes x regulators, the regulators first. It is padded to a square first."""
    if form == "none":
        return g
    identity = np.eye(len(g))
    square = np.hstack([g, identity[:, g.shape[1]:]])
    if form == "published":
        s = (square - identity + np.diag(np.diag((square - identity) @ square))) \
            @ np.linalg.inv(square)
    else:
        # S6: G_ij is the sum over k of S_ik G_kj, for each j but i.
        s = np.zeros_like(square)
        for i, others in enumerate(identity == 0):
            s[i, others] = np.linalg.solve(square[np.ix_(others, others)].T, square[i, others])
    return s[:, :g.shape[1]]


def edges_of(matrix, genes):
    return pd.DataFrame(
        [(genes[j], genes[i], abs(weight), weight) for (i, j), weight in np.ndenumerate(matrix)
         if i != j and abs(weight) > 1e-13], columns=["regulator", "target", "score", "weight"])


def infer(lab, frame, method, *arguments, **options):
    flags = [word for pair in options.items() for word in ("--option", "%s=%s" % pair)]
    return lab.infer(lab.table(frame), *PLAIN, "--method", method, *flags, *arguments)


def samples(lab, frame, **columns):
    sheet = pd.DataFrame(columns, frame.index)
    return "--samples", lab.write(sheet.to_csv(sep="\t", index_label="id"))


def information(frame, bins, regulators):
    binned = ((frame.rank() - 0.5) * bins // len(frame)).where(frame > frame.min(), 0).to_numpy().T
    return np.array([[mutual_info_score(a, b) for b in binned[:regulators]] for a in binned])


def p_values(r, dof):
    with np.errstate(divide="ignore"):
        return 2 * stats.t.sf(np.abs(r) * np.sqrt(dof / (1 - r * r)), dof)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("listed", [40, 9])
def test_correlations(offline, method, listed):
    frame = generate(70, 40).round(1)
    g = frame.corr(method).to_numpy()[:, :listed]
    regulators = offline.regulators(frame.columns[:listed])
    for form in FORMS:
        assert_same(infer(offline, frame.iloc[:, ::-1], method, *regulators, silencing=form),
                    edges_of(silence(g, form), frame.columns))


def test_ranks_of_sparse_skewed_and_constant_genes(offline):
    frame = generate(700, 8)
    frame["g1"] = (frame["g1"] - 8.5).clip(lower=0)
    frame["g2"] = np.exp(3 * (frame["g2"] - 8))
    frame["g3"] = frame["g3"].round()
    assert_same(infer(offline, frame.assign(flat=2), "spearman"),
                edges_of(frame.corr("spearman").to_numpy(), frame.columns))


def test_batches_and_missing_values(offline):
    frame = generate(60, 12)
    batch = np.arange(60) % 7 // 3
    frame += np.outer(batch, np.arange(12))
    frame.iloc[::11, 4] = np.nan
    centred = (frame - frame.groupby(batch).transform("mean")).fillna(0)
    quantiles = centred.groupby(batch).transform(lambda x: (x.rank() - 0.5) / len(x))
    sheet = samples(offline, frame, batch=batch)
    r = centred.corr().to_numpy()
    for method, g in (("pearson", r), ("spearman", quantiles.corr().to_numpy()),
                      ("significance", -np.sign(r) * np.log10(p_values(r, 56) + np.eye(12)))):
        assert_same(infer(offline, frame, method, *sheet), edges_of(g, frame.columns))


@pytest.mark.parametrize("option, bins", [(0, 5), (7, 7)])
def test_mutual_information(offline, option, bins):
    frame = generate(101, 36).round(2)
    frame["g1"] = (frame["g1"] - 8.3).clip(lower=0)
    g = information(frame, bins, 5)
    entropies = np.array([information(frame[[gene]], bins, 1)[0, 0] for gene in frame])
    signs = np.sign(frame.corr("spearman").to_numpy()[:, :5])
    for form in FORMS:
        scaled = g if form == "none" else g / np.sqrt(np.outer(entropies, entropies[:5]))
        assert_same(
            infer(offline, frame, "mi", *offline.regulators(frame.columns[:5]), silencing=form,
                  bins=option),
            edges_of(signs * np.abs(silence(scaled, form)), frame.columns))


@pytest.mark.parametrize("correlation", ["pearson", "spearman"])
def test_significance_can_be_silenced_where_the_correlation_is_singular(offline, correlation):
    frame = generate(20, 30)
    r = frame.corr(correlation).to_numpy()
    r[np.abs(r) < 1e-14] = 0
    p = p_values(r, 18)
    for form in FORMS:
        g = np.sign(r) * (-np.log10(p + np.eye(30)) if form == "none" else 1 - p)
        got = infer(offline, frame, "significance", correlation=correlation, silencing=form)
        assert_same(got[got.score > 1e-13], edges_of(silence(g, form), frame.columns))


def test_shuffles_agree_with_students_t_and_follow_the_seed(offline):
    frame = generate(50, 10)
    first, again, other = (infer(offline, frame, "significance", "--seed", seed, shuffles=2000)
                           for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    r = frame.corr().stack()[list(zip(first.regulator, first.target))].to_numpy()
    np.testing.assert_allclose(10 ** -first.score, p_values(r, 48), atol=0.05)
    assert (np.sign(first.weight) == np.sign(r)).all()
    assert first.score.max() == pytest.approx(np.log10(2001))


def known_network(genes, seed=0):
    """A sparse directed S with loops, and the G that it causes."""
    random = np.random.default_rng(seed)
    s = random.uniform(-0.4, 0.4, (genes, genes)) * (random.random((genes, genes)) < 4 / genes)
    np.fill_diagonal(s, 0)
    total = np.linalg.inv(np.eye(genes) - s)
    return s, total / total.diagonal()


@pytest.mark.parametrize("baseline", ["controls", "median"])
def test_responses_resolve_replicates_and_double_knockouts(offline, baseline):
    random = np.random.default_rng(0)
    genes = [f"g{i}" for i in range(15)]
    hit = [[i] for i in range(6)] * 2 + [[0, 3], [1, 2]] + [[]] * 5
    design = np.array([[-float(j in row) for j in range(6)] for row in hit])
    values = 9 + 3 * design @ known_network(15)[1][:, :6].T + random.normal(0, 0.1, (19, 15))
    frame = pd.DataFrame(values, [f"e{i}" for i in range(19)], genes)
    level = values[14:].mean(0) if baseline == "controls" else np.median(values, axis=0)
    changes = np.linalg.solve(design.T @ design + 1e-3 * np.eye(6), design.T @ (values - level)).T
    sheet = samples(offline, frame, knockout=[";".join(genes[j] for j in row) for row in hit])
    for form in FORMS:
        assert_same(infer(offline, frame, "response", *sheet, baseline=baseline, silencing=form),
                    edges_of(silence(changes / changes.diagonal(), form), genes))


@pytest.mark.parametrize("method", ["pearson", "spearman", "mi", "significance", "response"])
def test_any_thread_count_gives_the_same_bytes(offline, method):
    frame = generate(200, 700)
    frame.iloc[:80, :80] -= 9 * np.eye(80)
    arguments = ("infer", offline.table(frame), *PLAIN, *offline.regulators(frame.columns[:80]),
                 *samples(offline, frame, knockout=[*frame.columns[:80], *[""] * 120]),
                 "--method", method, "--option", "silencing=exact", "--top", 5000)
    outputs = {offline.silence(*arguments, "--threads", count).stdout for count in (1, 2, 5)}
    assert len(outputs) == 1 and len(parse(outputs.pop())) == 5000


def test_a_singular_g_is_refused_with_the_remedies(offline):
    frame = generate(30, 8)
    exact = (*PLAIN, "--method", "pearson", "--option", "silencing=exact")
    for arguments in (("infer", offline.table(generate(10, 30)), *exact),
                      ("infer", offline.table(frame.assign(copy=2 * frame.g3)), *exact),
                      ("matrix", offline.write("1 1 0.5\n1 1 0.5\n0.5 0.5 1\n"))):
        message = offline.refusal(*arguments)
        for phrase in ("G is singular", "--regulators", "--method significance"):
            assert phrase in message


def test_methods_refuse_what_they_cannot_use(offline):
    table = offline.table(generate(30, 8))
    assert "--samples" in offline.refusal("infer", table, "--method", "response")
    assert "one bin" in offline.refusal("infer", table, "--method", "mi", "--option", "bins=1")


def write_square(lab, matrix):
    genes = [f"g{i}" for i in range(len(matrix))]
    return lab.write(pd.DataFrame(matrix, genes, genes).iloc[::-1].to_csv(sep="\t"))


def test_the_exact_form_recovers_a_known_s(offline):
    s, g = known_network(150)
    for flags, turn in (((), np.array), (("--transpose",), np.transpose)):
        text = offline.silence("matrix", write_square(offline, turn(g)), "--as-matrix", *flags)
        got = pd.read_csv(io.StringIO(text.stdout), sep="\t", index_col=0)
        assert np.abs(got.to_numpy() - turn(s)).max() < 1e-10


@pytest.mark.parametrize("kind", ["directed", "definite", "indefinite"])
def test_a_matrix_large_enough_for_threads(offline, kind):
    g = np.random.default_rng(0).normal(size=(1003, 1003))
    g = g if kind == "directed" else (g + g.T) / (100 if kind == "definite" else 60)
    np.fill_diagonal(g, 1)
    g = g.round(3)
    path = offline.folder / "g.tsv"
    np.savetxt(path, g, "%.3f", "\t")
    one, three = (offline.silence("matrix", path, "--top", 2000, "--threads", count).stdout
                  for count in (1, 3))
    assert one == three
    inverse = np.linalg.inv(g)
    s = np.eye(len(g)) - inverse / inverse.diagonal()[:, None]
    got = parse(one)
    targets, regulators = (got[end].str[1:].astype(int) - 1 for end in ("target", "regulator"))
    np.testing.assert_allclose(got.weight, s[targets, regulators], rtol=1e-6)
    np.testing.assert_allclose(got.score, np.sort(np.abs(s), None)[:-2001:-1], rtol=1e-6)


@pytest.mark.parametrize("symmetric, diagonal", [(False, 0), (True, np.nan)])
def test_a_bare_matrix_without_its_diagonal(offline, symmetric, diagonal):
    # The symmetric one is not positive definite.
    g = np.random.default_rng(0).uniform(-0.7, 0.7, (12, 12))
    g = g + g.T if symmetric else g
    np.fill_diagonal(g, diagonal)
    bare = offline.write(pd.DataFrame(g).to_csv(header=False, index=False))
    np.fill_diagonal(g, 1)
    for form in FORMS[1:]:
        result = offline.silence("matrix", bare, "--form", form, "--top", "all")
        assert_same(parse(result.stdout),
                    edges_of(silence(g, form), [f"G{i + 1}" for i in range(12)]))
        assert "of the diagonal as 1" in result.stderr


@pytest.mark.parametrize("text, message", [
    ("gene,a,b,c\na,1,0.5,0.1\nb,0.2,1,0.3\n", "must be square"),
    ("gene,a,b\na,1,0.5\nc,0.2,1\n", "'c' names a row but no column"),
    ("gene,a,b\na,1,NA\nb,0.2,1\n", "'a' and 'b' is missing"),
])
def test_matrix_refusals(offline, text, message):
    assert message in offline.refusal("matrix", offline.write(text))
