"""What the report's file and the figure hold."""

import base64
import itertools
import json
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest

from gistmap.report.assemble import render, write_report
from gistmap.report.figure import plot
from gistmap.report.geography import DARK, LIGHT, densest_spots
from gistmap.report.packing import choose_rows
from gistmap.run.folder import OUTPUTS, save_run
from gistmap.run.run import Run

# Machado, Oliveira and Fernandes (2009), "A Physiologically-based Model for Simulation of Color
# Vision Deficiency": protanopia, deuteranopia and tritanopia, on linear RGB.
DEFICIENCIES = [
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


def unpacked(page):
    pieces = re.findall(r'<script type="text/plain"[^>]*>([^<]*)', page)
    return page + "".join(zlib.decompress(base64.b64decode(p)).decode("latin-1") for p in pieces)


def test_the_command_shown_splits_as_the_run_did(result):
    assert "--split page -k 3" in render(
        replace(result, settings=result.settings.changed(split="page"))
    )


def test_the_outputs_that_an_input_must_avoid_are_those_of_a_full_run(result, tmp_path):
    save_run(Run(result), tmp_path, None)
    assert {path.stem for path in tmp_path.iterdir()} | {
        "mentions",
        "codes",
        "agreement",
        "to_check",
        "scores",
    } == {
        *OUTPUTS,
        ".gistmap",
    }


def test_no_text_leaves_out_every_text_id_and_passage(result):
    result = replace(result, set_aside=(("Sent from my telephone", 9),))
    private = [result.documents.texts[0], result.topics[0].examples[0], "ticket-", "Sent from my"]
    assert all(text in unpacked(render(result)) for text in private)
    settings = result.settings.changed(report_text=False)
    page = unpacked(render(replace(result, settings=settings)))
    assert not [text for text in [*private, *result.documents.texts[:180]] if text in page]


def test_no_text_gives_no_row_and_no_place_of_a_mention(mentioned):
    def columns(result):
        contents = json.loads(re.search(r'id="contents">(.*?)</script>', render(result))[1])
        return {*contents["docs"]["names"], *contents["points"]["names"]}

    private = replace(mentioned, settings=mentioned.settings.changed(report_text=False))
    assert columns(mentioned) - columns(private) == {"row", "start", "length"}
    assert mentioned.documents.texts[0][:30] not in unpacked(render(private))


def test_the_same_result_gives_the_same_file(result, tmp_path):
    write_report(result, tmp_path / "report.html")
    assert (tmp_path / "report.html").read_bytes() == render(result).encode()


def test_a_sample_keeps_the_smallest_topic():
    labels = np.repeat([0, 1], [100_000, 3])
    rows = choose_rows(labels, 500)
    assert len(set(rows)) == 500
    assert labels[rows].sum() == 3


def test_a_name_goes_on_the_larger_of_two_islands():
    islands = np.repeat([[0.1, 0.1], [0.9, 0.9]], [200, 150], axis=0)
    islands += np.random.default_rng(0).normal(0, 0.01, islands.shape)
    spots = densest_spots(islands, np.zeros(350, int), 2)
    assert spots[0, :2] == pytest.approx([0.1, 0.1], abs=0.01)
    assert np.isnan(spots[1]).all()


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize("vision", [np.eye(3), *DEFICIENCIES])
def test_colour_blind_readers_can_tell_the_colours_apart(palette, vision):
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in palette.split()]) / 255
    seen = (((rgb + 0.055) / 1.055) ** 2.4 @ np.transpose(vision)).clip(0.001, 1)
    to_xyz = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]
    x, y, z = np.cbrt(to_xyz @ seen.T)
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(lab, 2)) > 12


def test_the_figure_names_the_topics_and_saves(result, tmp_path):
    priced = replace(result.tree[result.topics[0].id], name=r"$5 or $\x")
    figure = plot(replace(result, tree=result.tree.changed([priced])))
    assert [text.get_text() for text in figure.axes[0].texts] == [
        it.name for it in (priced, *result.topics[1:])
    ]
    figure.savefig(tmp_path / "map.pdf")
    assert (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")
