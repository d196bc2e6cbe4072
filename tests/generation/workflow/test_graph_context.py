from tests.harness.waiting import until
from tests.hetionet_importer.sample import write_sample
from tests.hetionet_importer.test_grounded_school import load
from tests.standins.claude import prompt_of


def test_prompts_hold_the_brief_and_the_paths_that_their_owners_show(school, claude, tmp_path):
    system = school.installation
    concept = f"/v1/concepts/{school.task('Digoxin', 'approved')['subject']}"
    write_sample(tmp_path)
    load(system, tmp_path)
    try:
        until(lambda: "[Hetionet" in school.teacher.get(f"{concept}/brief")["text"])
        brief = school.teacher.get(f"{concept}/brief")["text"]
        listed = school.teacher.get(f"{concept}/metapaths")["text"].splitlines()
        school.draft("Digoxin")
    finally:
        # It is the platform's, and other tests' schools do without it.
        system.sql("DELETE FROM hetionet_importer.network")
    prompt = prompt_of(claude.requests_of("vignette")[-1])
    assert prompt["brief"] == brief
    sentences = [line.removeprefix("- ") for line in listed if line.startswith("- ")]
    assert sentences
    assert sorted(prompt["paths"] + prompt["weak_paths"]) == sorted(sentences)
