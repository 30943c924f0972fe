import pytest
from openpyxl import Workbook

from analysis import AnalysisError, read_verdicts

HEADER = ["Witness", "Judged human?", "Judge", "Confidence"]
ROWS = [["NA", True, 1, 80], ["007", False, 2.0, 55], ["Café", None, "Ben", None]]
TABLE = [HEADER, *ROWS]
EXPECTED = [["NA", "human", "1", 80], ["007", "machine", "2", 55], ["Café", "missing", "Ben", -1]]


@pytest.fixture
def read(tmp_path):
    def read(sheets, change=lambda book: None):
        book = Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "tally.csv")  # its content counts, and not its name
        rows = read_verdicts(tmp_path / "tally.csv").fillna({"confidence": -1})
        return rows[["witness", "verdict", "judge_id", "confidence"]].to_numpy().tolist()

    return read


SAVED = {
    "clean": {"Sheet1": TABLE},
    "title and blank rows": {"a": [["Year 9"], [], HEADER, [], *ROWS, [" "], ["Total", 1]]},
    "moved to the right": {"a": [[None, None, *row] for row in TABLE]},
    "notes beside it": {"a": [HEADER, [*ROWS[0], None, "late"], *ROWS[1:], [None] * 5 + ["x"]]},
    "other sheets": {"Read me": [["Hello"]], "Empty": [], "Data": TABLE},
    "the sheet named for it": {"Draft": TABLE[:2], "Verdicts": TABLE},
    "continued": {"verdicts": TABLE[:2], "verdicts (part 2)": [HEADER, *ROWS[1:]]},
    "all as text": {"a": [HEADER, ["NA", "WAHR", "1", "80%"], ["007", "0", "2", "55"], ROWS[2]]},
    "lines in one cell": {
        "a": [["witness;verdict;judge;confidence"], ["NA;h;1;80"], ["007;m;2;55"], ["Café;;Ben;"]]
    },
}


@pytest.mark.parametrize("sheets", SAVED.values(), ids=SAVED)
def test_reads_like_the_clean_table(read, sheets):
    assert read(sheets) == EXPECTED


def test_percent_cells_and_hidden_sheets(read):
    def change(book):
        book["Old"].sheet_state = "hidden"
        book["New"]["D2"].value, book["New"]["D2"].number_format = 0.8, "0%"

    assert read({"New": TABLE, "Old": TABLE}, change) == EXPECTED


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"9a": TABLE, "9b": TABLE}, "'9a' and '9b' each hold verdicts"),
        ({"a": []}, "workbook is empty"),
        ({"a": [["Hello"]], "b": [["witness", "guess"]]}, "found 'witness', 'guess'"),
        ({"a": [["Year 9"], [], HEADER, ["echo", "x"]]}, "Row 4 has 'x' as its judged_human"),
        ({"a": [HEADER, ["echo", "=C2>1", 2]]}, "Row 2 has '=C2>1' as its judged_human"),
    ],
)
def test_refused(read, sheets, message):
    with pytest.raises(AnalysisError, match=message):
        read(sheets)
