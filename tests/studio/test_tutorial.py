from tests.studio.tutorial import walk


def test_the_tutorial_can_be_followed(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walk(page)
