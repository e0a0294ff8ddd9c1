"""A plain theme part, for a file that has none."""

from collections.abc import Mapping

from redraft.ooxml.namespaces import declarations

THEME_TYPE = "application/vnd.openxmlformats-officedocument.theme+xml"

_ORDER = ("dk1", "lt1", "dk2", "lt2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_SCRIPT_FONTS = {"Hant": "Microsoft JhengHei", "Hans": "Microsoft YaHei", "Jpan": "Yu Gothic", "Hang": "Malgun Gothic"}
_OWN_COLOR = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'


def theme_markup(colors: Mapping[str, str], strict: bool = False) -> str:
    """`colors` are the twelve of a scheme, as `RRGGBB`."""
    scheme = "".join(f'<a:{name}><a:srgbClr val="{colors[name]}"/></a:{name}>' for name in _ORDER)
    fonts = '<a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/>'
    fonts += "".join(f'<a:font script="{script}" typeface="{name}"/>' for script, name in _SCRIPT_FONTS.items())
    lines = "".join(f'<a:ln w="{width}">{_OWN_COLOR}<a:prstDash val="solid"/></a:ln>' for width in (9525, 19050, 28575))
    return (
        f'<a:theme {declarations("a", strict=strict)} name="Redraft"><a:themeElements>'
        f'<a:clrScheme name="Redraft">{scheme}</a:clrScheme><a:fontScheme name="Redraft">'
        f"<a:majorFont>{fonts}</a:majorFont><a:minorFont>{fonts}</a:minorFont></a:fontScheme>"
        f'<a:fmtScheme name="Redraft"><a:fillStyleLst>{_OWN_COLOR * 3}</a:fillStyleLst>'
        f"<a:lnStyleLst>{lines}</a:lnStyleLst>"
        f"<a:effectStyleLst>{'<a:effectStyle><a:effectLst/></a:effectStyle>' * 3}</a:effectStyleLst>"
        f"<a:bgFillStyleLst>{_OWN_COLOR * 3}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>"
    )
