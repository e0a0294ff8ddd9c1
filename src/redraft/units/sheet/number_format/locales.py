"""Month and day names, eras and numerals for the locale that a format code names."""

import re

TAIWAN, JAPAN, CHINA = 0x404, 0x411, 0x804

_ENGLISH, _CHINESE, _JAPANESE = 0x09, 0x04, 0x11
_MONTHS = {
    _ENGLISH: "January February March April May June July August September October November December",
    _CHINESE: "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月",
    _JAPANESE: "1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月",
    0x07: "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    0x0A: "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    0x0C: "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    0x10: "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    0x13: "januari februari maart april mei juni juli augustus september oktober november december",
    0x16: "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
}
_DAYS = {
    _ENGLISH: "Sunday Monday Tuesday Wednesday Thursday Friday Saturday",
    _CHINESE: "星期日 星期一 星期二 星期三 星期四 星期五 星期六",
    _JAPANESE: "日曜日 月曜日 火曜日 水曜日 木曜日 金曜日 土曜日",
    0x07: "Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag",
    0x0A: "domingo lunes martes miércoles jueves viernes sábado",
    0x0C: "dimanche lundi mardi mercredi jeudi vendredi samedi",
    0x10: "domenica lunedì martedì mercoledì giovedì venerdì sabato",
    0x13: "zondag maandag dinsdag woensdag donderdag vrijdag zaterdag",
    0x16: "domingo segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado",
}
_JAPANESE_ERAS = (
    ((2019, 5, 1), "R", "令和"),
    ((1989, 1, 8), "H", "平成"),
    ((1926, 12, 25), "S", "昭和"),
    ((1912, 7, 30), "T", "大正"),
    ((1868, 1, 1), "M", "明治"),
)


def month_name(month: int, letters: int, locale: int) -> str:
    name = _MONTHS.get(locale & 0x3FF, _MONTHS[_ENGLISH]).split()[month - 1]
    return {3: name[:3], 5: name[0]}.get(letters, name)


def day_name(weekday: int, code: str, locale: int) -> str:
    """`weekday` counts from Sunday as 0. `code` is ddd, dddd, or their East Asian forms aaa and aaaa."""
    language = locale & 0x3FF
    if code[0] == "a" and language != _JAPANESE:
        language = _CHINESE
    name = _DAYS.get(language, _DAYS[_ENGLISH]).split()[weekday]
    if len(code) > 3:
        return name
    if language == _CHINESE:
        return {TAIWAN: "週", CHINA: "周"}.get(locale & 0xFFFF, "") + name[-1]
    return name[0] if language == _JAPANESE else name[:3]


def noon_names(code: str, locale: int) -> list[str]:
    if code.upper() != "AM/PM":
        return code.split("/")
    return {_CHINESE: ["上午", "下午"], _JAPANESE: ["午前", "午後"]}.get(locale & 0x3FF, ["AM", "PM"])


def era(day: tuple[int, int, int], locale: int) -> tuple[int, tuple[str, str, str]]:
    """The year within its era, and the era's names for g, gg and ggg."""
    if locale & 0xFFFF == TAIWAN:
        return day[0] - 1911, ("民國", "民國", "中華民國")
    if locale & 0xFFFF == JAPAN:
        start, letter, name = next(era for era in _JAPANESE_ERAS if day >= era[0])
        return day[0] - start[0] + 1, (letter, name[0], name)
    return day[0], ("", "", "")


def east_asian_numerals(text: str, style: int, locale: int, spelled: bool) -> str:
    """`[DBNum1]` to `[DBNum3]`. If `spelled`, whole numbers get their tens, hundreds and thousands."""
    simplified = locale & 0xFFFF != TAIWAN
    if style == 3:
        return text.translate(str.maketrans("0123456789", "０１２３４５６７８９"))
    digits = "〇一二三四五六七八九" if style == 1 else "零壹贰叁肆伍陆柒捌玖" if simplified else "零壹貳參肆伍陸柒捌玖"
    units = ("十百千" if style == 1 else "拾佰仟") + ("万亿兆" if simplified else "萬億兆")
    if spelled:
        text = re.sub(r"(?<![.\d])\d{2,16}(?!\d)", lambda match: _spell(int(match[0]), units, style == 1), text)
    return text.translate(str.maketrans("0123456789", digits))


def _spell(number: int, units: str, bare_ten: bool) -> str:
    for size, unit in zip((10**12, 10**8, 10**4, 1000, 100, 10), reversed(units), strict=True):
        if number >= size:
            high, low = divmod(number, size)
            head = "" if bare_ten and size == 10 and high == 1 else _spell(high, units, bare_ten)
            gap = "0" if 0 < low < size // 10 else ""
            return head + unit + gap + (_spell(low, units, False) if low else "")
    return str(number)
