"""The manual's workflow for GitHub Pages works in a fresh clone."""

import os
import re
import shutil
import subprocess

import yaml
from crawling import read_page
from documented import FORGE, documented, website_in
from repositories import PARSE, Repo, go_file
from sites import BIN, REPOSITORY, Site

MANUAL = (REPOSITORY / "docs/manual/publishing.md").read_text("utf-8")
WORKFLOW = yaml.safe_load(re.search(r"```yaml\n(# \.github.*?)```", MANUAL, re.DOTALL)[1])


def checked_out(forge, folder, options):
    """What actions/checkout leaves after a push: no `origin/HEAD`, and one commit unless it is told otherwise."""
    folder.mkdir()
    runner = Repo(folder)
    runner.git("init", "-q")
    runner.git("remote", "add", "origin", FORGE)
    runner.git("config", f"url.{forge.root}.insteadOf", FORGE)
    runner.git("fetch", "-q", "--tags", *([] if options.get("fetch-depth") == 0 else ["--depth=1"]), "origin")
    runner.git("checkout", "-qB", "main", "origin/main")
    return runner


def test_the_workflow_publishes_verdicts_and_commits_nothing(tmp_path, without_go):
    forge = documented(tmp_path)
    website_in(forge)
    forge.commit({})
    forge.git("checkout", "-qb", "work")
    squashed = forge.commit({"p.go": go_file(PARSE)})
    forge.git("update-ref", "refs/pull/7/head", squashed)
    forge.squash("work")
    forge.commit({"design/plain.md": f"# Plain\n\n{FORGE}/blob/{squashed}/p.go#L7\n"})

    checkout, *steps = WORKFLOW["jobs"]["build"]["steps"]
    runner = checked_out(forge, tmp_path / "runner", checkout["with"])
    path = os.pathsep.join([str(BIN), os.environ["PATH"]])
    for command in (step["run"] for step in steps if "run" in step):
        if command.startswith("pip install -r "):  # seedbook is installed already
            assert (runner.root / command.split()[-1]).read_text().startswith("seedbook @ ")
        else:
            shell = shutil.which("sh", path=os.defpath)
            subprocess.run([shell, "-ec", command], cwd=runner.root, env=os.environ | {"PATH": path}, check=True)

    site = Site((runner.root / steps[-1]["with"]["path"]).parent)
    assert "Count in ticks" in read_page(site, "reviews/design/budget").text
    assert any(values.get("data-upstream") == "same" for _, values in read_page(site, "reviews/design/plain").tags)
    assert runner.git("status", "--porcelain") == ""
    assert (WORKFLOW["permissions"], list(WORKFLOW[True])) == ({"contents": "read"}, ["push"])  # YAML reads `on` so


def test_the_workflows_build_guards_the_lock_of_a_site_with_seeds(tmp_path):
    [command] = [step["run"] for step in WORKFLOW["jobs"]["build"]["steps"] if "seedbook build" in step.get("run", "")]
    top = Site(tmp_path).write({"website/seeds/a.txt": "var a int"})
    top.seedbook("init", "website")
    assert "--locked forbids" in top.seedbook(*command.split()[1:], status=1).stderr
    Site(tmp_path / "website").build()
    top.seedbook(*command.split()[1:])
