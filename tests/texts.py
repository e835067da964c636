"""Sentences written for these tests. No native reader has checked them."""

import json
from pathlib import Path

JAPANESE = "駅前の図書館は来月から夜九時まで開くことになりました。仕事の帰りにも本を借りられます。"
CHINESE = "车站前面的图书馆从下个月开始延长到晚上九点，下班以后也可以去借书。"
TRADITIONAL_CHINESE = "車站前面的圖書館從下個月開始延長到晚上九點，下班以後也可以去借書。"
KOREAN = "역 앞의 도서관은 다음 달부터 밤 아홉 시까지 문을 엽니다."
ENGLISH = "The library by the station will stay open until nine from the start of next month. "
MONGOLIAN = "Манай сумын номын сан ирэх сараас эхлэн оройн есөн цаг хүртэл ажиллах болсон байна. "
RUSSIAN = "Со следующего месяца библиотека у вокзала будет работать до девяти часов вечера. "
BURYAT = "Манай нютагай номой сан ерэхэ һараһаа үдэшын юһэн саг хүрэтэр хүдэлхэ болобо гээшэ. "
KALMYK = "Мана селәнә дегтрин саң ирх сарас авн асхн йисн час күртл көдлх болв. "
TAJIK = "Китобхонаи назди истгоҳ аз моҳи оянда то соати нӯҳи бегоҳ кор хоҳад кард. "
TRADITIONAL = "ᠮᠣᠩᠭᠣᠯ ᠬᠡᠯᠡ ᠪᠣᠯ ᠮᠠᠨ\u202fᠤ ᠡᠬᠡ ᠬᠡᠯᠡ ᠶᠤᠮ᠃ ᠪᠢᠳᠡ ᠡᠳᠦᠷ ᠪᠦᠷᠢ ᠨᠣᠮ ᠤᠩᠰᠢᠨ\u180eᠠ᠃ "
MANCHU = "ᠮᠠᠨᠵᡠ ᡤᡳᠰᡠᠨ ᠪᡝ ᡨᠠᠴᡳᡵᡝ ᠨᡳᠶᠠᠯᠮᠠ ᡳᠨᡝᠩᡤᡳ ᡩᠠᡵᡳ ᠪᡳᡨᡥᡝ ᡥᡡᠯᠠᠮᠪᡳ᠉ "
# "mongγol kele bol sayin nom", glyph by glyph.
MENKSOFT = (
    "\ue2f1\ue289\ue2bc\ue2ec\ue289\ue2f9 \ue2d0\ue277\ue2fa\ue273 \ue2c2\ue28a\ue2f9 "
    "\ue2fd\ue26c\ue27e\ue27e\ue2b5 \ue2b1\ue289\ue2f3\ue237 "
)
MENKSOFT_LETTERS = "ᠮᠣᠩᠭᠣᠯ ᠬᠡᠯᠡ ᠪᠣᠯ ᠰᠠᠢᠢᠨ ᠨᠣᠮ᠃ "
ZCODE = "ᢌᡭᡪᢊᡱᡱᡭᢐ ᡭᡧ ᡥᡭᢑᡭᢓ ᡳᡪᡧ ᡳᡪᡬᡬᡧ᠎ᡨ ᢘᡪᢞᡨ ᡥᡪᢊᡪᡧ ᡳ ᢊᡪᢚᡪᡧ "


def page(body, title=""):
    return f"<!DOCTYPE html><html><head><title>{title}</title></head><body>{body}</body></html>"


def cases():
    """Small hard inputs with model-labelled answers, each with its bytes as ``body``."""
    folder = Path(__file__).parent
    lines = (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        case | {"body": (folder / "cases" / case["file"]).read_bytes()}
        for case in map(json.loads, lines)
    ]


def japanese(number):
    """Return a text that differs from the others in more than digits."""
    return JAPANESE + "".join("あいうえおかきくけこ"[int(digit)] for digit in str(number))
