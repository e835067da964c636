"""Turning markup into lines changes no fact, and adds nothing that changes by itself."""

import pytest

from langfilter import read_page


def text_of(body):
    return read_page(f"<html><body>{body}".encode()).full_text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("10<sup>3</sup>個", "10³個"),
        ("10<sup>-6</sup>", "10⁻⁶"),
        ("2<sup>k</sup>", "2^k"),
        ("2<sup>k+1</sup>", "2^(k+1)"),
        ("1<sup>st</sup>", "1st"),
        ("2020<sup>注</sup>", "2020注"),
        ("101<sub>2</sub>", "101₂"),
        ("CO<sub>2</sub>", "CO2"),
        ("<math><msup><mn>10</mn><mn>3</mn></msup></math>", "10³"),
        (
            "<math><mfrac><mn>1</mn><mrow><mi>a</mi><mo>+</mo><mn>2</mn></mrow></mfrac></math>",
            "1/(a+2)",
        ),
    ],
)
def test_numbers_do_not_run_together(body, text):
    assert text_of(f"<p>{body}") == text


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("<tr><td rowspan=2>1<td>2<td>3<tr><td>5<td>6", ["1\t2\t3", "\t5\t6"]),
        ("<tr><td>1<td rowspan=2>2<td>3<tr><td>4<td>6", ["1\t2\t3", "4\t\t6"]),
        ("<tr><td colspan=2>1<td>3", ["1\t\t3"]),
        ("<tr><td colspan=2 rowspan=2>1<td>3<tr><td>6<tr><td>7<td>8", ["1\t\t3", "\t\t6", "7\t8"]),
        ("<tr><td rowspan=x>1<td colspan=0>2<td>3", ["1\t2\t3"]),
    ],
)
def test_cells_stay_in_their_columns(rows, lines):
    assert text_of(f"<table><tr><th>a<th>b<th>c{rows}</table>").split("\n")[1:] == lines


@pytest.mark.parametrize(
    ("style", "text"),
    [("gap: 5px", "Эх хэл"), ("column-gap:.3em", "Эх хэл"), ("gap:0", "Эххэл"), ("", "Эххэл")],
)
def test_a_gap_between_elements_parts_their_words(style, text):
    assert text_of(f'<h1 style="display:flex;{style}"><span>Эх</span><b>хэл</b></h1>') == text


def test_a_huge_span_makes_no_huge_text():
    assert len(text_of(f"<table><tr><th>a<th>b{'<tr><td colspan=99999>1<td>2' * 9}</table>")) < 100


@pytest.mark.parametrize(
    "code",
    [
        "<table><tr><td><pre>1\n2</pre><td><pre>a = 1\n  b = 2</pre></table>",
        "<table><tr><td><div>1</div><div>2</div><td><pre><div>a = 1</div><div>  b = 2</div></pre>",
        "<pre><span class=linenos>1</span>a = 1\n<span class=linenos>2</span>  b = 2</pre>",
    ],
)
def test_code_loses_its_line_numbers(code):
    assert text_of(code) == "a = 1\n  b = 2"


def test_a_table_of_numbered_commands_keeps_its_numbers():
    assert "7\tls" in text_of("<table><tr><th>n<th>command<tr><td>7<td><code>ls</code></table>")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<div><span>山田</span><time>35分前</time></div>", "山田"),
        ("<p>Б.Бат 1 цагийн өмнө</p>", "Б.Бат"),
        ("<p>Ann, 3 days ago</p>", "Ann,"),
        ("<h2>題<small>2時間前</small></h2>", "題"),
        ("<h2>3年前</h2>", "3年前"),
        ("<p>開演の30分前</p>", "開演の30分前"),
        ("<p>10 жилийн өмнө болсон явдал</p>", "10 жилийн өмнө болсон явдал"),
        ("<table><tr><th>時期<th>料金<tr><td>3日前<td>半額</table>", "時期\t料金\n3日前\t半額"),
    ],
)
def test_only_the_age_of_a_post_is_left_out(body, text):
    assert text_of(body) == text


def test_the_space_of_converted_books_is_no_kanji():
    assert text_of("<p>хонь\ue003ямаа<p>山\ue003さん") == "хонь ямаа\n山\ue003さん"
