import json
import shutil


def copy_photos(source, target, labels, pattern):
    for label, name in labels.items():
        (target / name).mkdir(parents=True)
        for path in source.glob(f"{label}/{pattern}"):
            shutil.copyfile(path, target / name / path.name)
    return target


def test_a_trained_model_is_saved_scored_and_used(app, data, tmp_path):
    massey = data / "handshapes" / "train" / "massey"
    labels = {"A": "A", "L": "L", "W": "<b>é"}
    train = copy_photos(massey, tmp_path / "train", labels, "s0[124]_*_[12].jpg")
    unseen = copy_photos(massey, tmp_path / "unseen", {**labels, "B": "B"}, "s05_*.jpg")
    (train / "A" / "s01_broken.jpg").write_bytes(b"broken")
    model, report = tmp_path / "my model", tmp_path / "report.html"

    done = app("train", "dct-rbf", train, "--out", model, "--validation", unseen)
    assert done.returncode == 0, done.stderr
    assert "s01_broken.jpg" in done.stderr
    card = json.loads((model / "model.json").read_text())
    assert card["labels"] == ["<b>é", "A", "L"]
    assert card["validation"]["held_out"]["split"] == "by signer, each part in turn"

    (score,) = app("evaluate", model, unseen, "--json", "--report", report).lines
    assert (score["samples"], score["skipped"]) == (30, 10)
    assert score["accuracy"] == card["validation"]["accuracy"] > 0.8
    assert "&lt;b&gt;é" in report.read_text() and "<b>" not in report.read_text()
    assert app("classify", unseen / "L", "--model", model, "--json").lines[0]["text"] == "L"


def test_too_little_data_is_refused_before_any_work(app, photo, tmp_path):
    train = copy_photos(photo("A").parent.parent, tmp_path / "t", {"A": "A", "B": "B"}, "s03_0.jpg")
    done = app("train", "letters", train, "--out", tmp_path / "model")
    assert done.returncode == 1
    assert "Too few usable samples of A, B" in done.stderr
    assert not (tmp_path / "model").exists()


def test_nothing_found_is_wrong_unless_the_label_is_none(app, data, tmp_path):
    kaggle = data / "handshapes" / "validation" / "kaggle-asl-alphabet"
    for label in ("A", "none"):
        (tmp_path / label).mkdir()
        shutil.copy(min((kaggle / "none").iterdir()), tmp_path / label)
    (score,) = app("evaluate", "letters", tmp_path, "--json").lines
    assert score["by_label"] == {"A": 0, "none": 1}


def test_landmark_tables_are_scored(app, data):
    (score,) = app(
        "evaluate", "letters", data / "handshapes/train/landmarks-borisgraudt", "--json"
    ).lines
    assert score["samples"] + score["skipped"] == 2600
    assert score["accuracy"] > 0.9


def test_recipes_of_ones_own_are_listed_and_compared(app, data, home, tmp_path):
    (home / "recipes").mkdir(parents=True)
    own = 'summary = "Mine"\nfeatures = "dct"\nclassifier = "ridge"\n[search]\nname = "coyote"\n'
    (home / "recipes" / "=mine.toml").write_text(
        "\ufeff" + own + "evaluations = 8\n", newline="\r\n"
    )
    listed = {recipe["name"] for recipe in app("recipes", "--json").lines}
    assert {"=mine", "msdcnn-vgg16", "tiger-elm", "dwt-klms-rbf", "palm-sda"} <= listed
    vehicles = data / "vehicles" / "zenodo-tiny"
    options = ("--data", vehicles / "validation", "--report", tmp_path / "r.html", "--json")
    ranked = app("compare", "=mine", "dwt-klms-rbf", *options).lines
    assert ranked[0]["accuracy"] >= ranked[1]["accuracy"] > 0.3
    assert {entry["features"] for entry in ranked} == {150, 200}
    assert (tmp_path / "r.html").read_text().count("<svg") == 2
    assert "'=mine," in (tmp_path / "r.csv").read_text()


def test_a_folder_of_takes_is_taught(app, photo, tmp_path):
    mon95 = photo("A").parent.parent
    takes = copy_photos(mon95, tmp_path / "takes", {"Y": "call me"}, "s03_[0-3].jpg")
    done = app("teach", takes, "--task", "digits", "--out", tmp_path / "model")
    assert "taught: call me" in done.stdout
    options = ("--model", tmp_path / "model", "--json")
    taught, other = app("classify", mon95 / "Y" / "s03_7.jpg", photo("V"), *options).lines
    assert (taught["text"], other["text"]) == ("call me", "2")


def test_a_picture_unlike_any_it_learned_gets_no_sure_label(app, data, coco):
    car = min((data / "vehicles" / "zenodo-tiny" / "validation" / "car").iterdir())
    face = min((data / "faces" / "utkface" / "validation" / "woman").glob("25_*"))
    read = app("classify", car, face, coco("cats"), "--task", "image", "--json").lines
    assert [result["text"] for result in read] == ["car", "probably a woman", ""]
