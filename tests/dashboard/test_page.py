"""The page, in Chromium, against a real daemon."""
import signal
from xml.etree import ElementTree

import pytest
from selenium.webdriver import Keys

import networks
from browsing import GRAPH, Address
from programs import PLAIN

FRAME = networks.generate(80, 60)
TOP = 30


def pairs(edges):
    return set(zip(edges["regulator"], edges["target"]))


def show(page, lab):
    """Waits until the page is at the daemon's revision."""
    page.find(f"[data-contact=connected] main[data-revision='{lab.status()['revision']}']")


@pytest.fixture
def project(lab):
    lab.create(*PLAIN, *lab.regulators(FRAME.columns[:6]), "--top", TOP)
    lab.send(FRAME[:20], "--batch", "spring")
    lab.send(FRAME[20:40], "--batch", "autumn")
    return lab


def test_says_what_is_happening_until_there_is_a_network(offline, page):
    page.expect(".notice", "Waiting for the daemon")
    offline.start(refresh_interval_ms=1)
    page.expect(".notice", "No projects yet")
    offline.create(*PLAIN)
    page.expect(".notice", "No experiments yet")
    offline.send(FRAME[:4])
    page.expect(".notice", "after 6 more experiments")
    offline.send(FRAME[4:10])
    page.until(page.drawn_edges)
    offline.silence("delete", "p", "--yes")
    page.expect(".notice", "No projects yet")


def test_experiments_change_the_page_and_genes_stay_put(project, page):
    show(page, project)
    before, places = page.drawn_edges(), page.drawn_genes()
    for row in range(40, 60, 5):
        project.send(FRAME[row:row + 5], "--batch", "autumn")
        show(page, project)
        now = page.drawn_genes()
        assert all(places[gene] == place for gene, place in now.items() if gene in places)
        places = now
    assert before != page.drawn_edges() <= pairs(project.edges(TOP * 11 // 10))
    page.expect("#experiments", "60")
    page.expect(".project", "60 experiments")
    page.expect(".feed", "entered")

    page.find("header a[href*=table]").click()
    shown = {(row[1], row[3]) for row in page.until(page.rows)}
    assert pairs(project.edges(TOP)) <= shown <= pairs(project.edges(TOP * 11 // 10))
    page.find("th:last-child button").click()
    page.find("th[aria-sort=descending]")
    weights = [float(row[5].replace("−", "-")) for row in page.rows()]
    assert weights == sorted(weights, reverse=True)


def test_an_edge_is_explained_on_a_click(project, page):
    best = project.edges().iloc[0]
    page.until(page.drawn_edges)
    page.click_edge(best.regulator, best.target)
    page.expect("aside h2", best.target)
    page.expect("aside figcaption", "kept revisions")
    centred = FRAME[:40] - FRAME[:40].groupby([0] * 20 + [1] * 20).transform("mean")
    correlation = centred[best.regulator].corr(centred[best.target])
    assert page.texts(".figures dd") == [
        f"{correlation:+.2f}", f"{best.weight:+.3f}", f"{best.score:.2f}", "1"]
    assert [text.strip() for text in page.texts("aside .legend li")[:2]] == ["autumn", "spring"]
    assert len(page.texts("aside canvas")) == 2


def test_search_reaches_beyond_the_top_by_keyboard_alone(project, page):
    edges = project.edges()
    gene = min(set(FRAME.columns[10:]) - set(edges["target"][:2 * TOP - 20]))
    show(page, project)
    page.type("/")
    page.type(gene.upper())
    page.expect("[role=option]", gene)
    page.type(Keys.ENTER)
    page.until(lambda: page.drawn_edges() == pairs(edges[edges["target"] == gene]))
    for _ in ("close", "ask", "the first edge"):
        page.type(Keys.TAB)
    page.type(Keys.ENTER)
    page.expect(".summary", edges[edges["target"] == gene].iloc[0].regulator + " → " + gene)
    page.type(Keys.ESCAPE)
    page.expect("aside", "Best regulators")


def test_recovers_from_restarts(project, page, dashboard):
    show(page, project)
    project.stop(signal.SIGKILL)
    page.expect(".banner", "The daemon is away")
    assert page.drawn_edges()
    project.start(refresh_interval_ms=1)
    project.send(FRAME[40:50])
    page.expect("#experiments", "50")
    page.until(lambda: page.texts(".banner") == [""])

    def restart_dashboard(old, *options):
        old.process.terminate()
        assert old.process.wait() == 0
        page.expect(".banner", "cannot be reached")
        return Address(project.spawn("silence", "dashboard", "--port", old.port, *options))

    again = restart_dashboard(dashboard, "--token-file", project.write(dashboard.token + "\n"))
    project.send(FRAME[50:])
    page.expect("#experiments", "80")
    restart_dashboard(again)
    page.expect(".banner", "started anew")


def test_compares_two_revisions(project, page):
    project.silence("pin", "add", "p", "draft")
    before = pairs(project.edges(TOP))
    project.send(FRAME[40:])
    after = pairs(project.edges(TOP))
    page.find("header a[href*=compare]").click()
    page.find("[name=Before]").send_keys("Pin")
    page.until(lambda: {(row[0], row[2]) for row in page.rows()} == after - before != set())
    page.find("[aria-pressed=false]").click()
    page.until(lambda: {(row[0], row[2]) for row in page.rows()} == before - after)


def test_downloads(project, page, tmp_path):
    page.driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", dict(behavior="allow", downloadPath=str(tmp_path)))
    for kind in ("tsv", "graphml", "png"):
        page.find("[name=download]").click()
        page.find(f"[name={kind}]").click()
        path = tmp_path / f"p.{kind}"
        page.until(lambda: path.exists() and path.stat().st_size)
    assert (tmp_path / "p.tsv").read_text() == project.silence("edges", "p", "--top", TOP).stdout
    assert len(ElementTree.parse(tmp_path / "p.graphml").findall(".//{*}edge")) == TOP
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_names_ids_and_batches_stay_text(lab, page):
    gene, sample, batch = (f"<img src=x onerror=alert('{what}&#')>" for what in "gsb")
    frame = networks.generate(30, 100, prefix=sample).rename(columns={"g0": gene})
    lab.create("--transform", "none", *lab.regulators(["regulator", gene, "g1"]))
    lab.send(frame[:15], "--batch", batch)
    frame.iloc[-1] *= 1000
    lab.send(frame[15:])
    page.expect(".hubs", gene)
    assert page.run(f"return {GRAPH}.getElementById(arguments[0]).style('label')", gene) == gene
    page.find(".quarantine summary").click()
    page.expect(".quarantine", f"{sample}29")
    page.find("#search").send_keys("<img")
    page.expect("[role=option]", gene)
    page.type(Keys.ENTER)
    page.find("aside .edge[href*='regulator=%3Cimg']").click()
    for selector, text in ("aside h2", gene), (".summary", gene), (".brief", sample), (
            "aside .legend", batch):
        page.expect(selector, text)
    page.find("header a[href*=table]").click()
    page.expect(".rows td", gene)
    assert page.texts("img:not([src='icon.svg'])") == []


def test_shows_a_job_while_it_runs(project, page):
    project.silence("job", "start", "p", "--method", "genie3", "--option", "trees=100000")
    page.expect(".job", "genie3")
    project.silence("job", "cancel", "p", 1)
    page.until(lambda: page.texts(".job") == [])
