"""The scenes of `interfaces.rs`, which `make.py` renders."""

PATHS = {
    "check": "M4 12l5 5L20 6",
    "warning": "M12 3L2 21h20zM12 9v6M12 17v2",
    "search": "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M15 15l6 6",
    "down": "M6 9l6 6 6-6",
    "right": "M9 6l6 6-6 6",
    "folder": "M3 5h6l2 3h10v11H3z",
    "file": "M6 3h8l5 5v13H6zM14 3v5h5",
}


def icon(name, color="currentColor"):
    paint = f'fill="none" stroke="{color}" stroke-width="2" stroke-linejoin="round" stroke-linecap="round"'
    return f'<svg viewBox="0 0 24 24" width="16" height="16" {paint} style="vertical-align: -3px"><path d="{PATHS[name]}"/></svg>'


def table(rows, cell="border-width: 0 0 1px; border-color: #ddd; padding: 7px 18px"):
    lines = (
        f'<tr style="{"font-weight: 600" * (at == 0)}">' + "".join(f'<td style="{cell}">{text}' for text in row)
        for at, row in enumerate(rows)
    )
    return f'<table style="border-collapse: collapse">{"".join(lines)}</table>'


def button(label, style="background: #2563eb; color: #fff"):
    return f'<span style="display: inline-block; padding: 4px 16px; border-radius: 6px; {style}">{label}</span>'


def tree_item(depth, opener, kind, name):
    twisty = icon(opener) if opener else '<span style="display: inline-block; width: 16px"></span>'
    return f'<p style="padding-left: {18 * depth}px; width: 260px">{twisty} {icon(kind)} {name}</p>'


TAG = '<span style="background: #dbeafe; color: #1d4ed8; font-size: 13px; padding: 2px 8px; border-radius: 4px">{}</span>'
BOX, TICKED = "<input type=checkbox>", "<input type=checkbox checked>"
PAID, LATE = f"{icon('check', '#16a34a')} Paid", f"{icon('warning', '#f59e0b')} Late"
RULED = "padding: 8px 30px"
FIELD = "width: 220px; height: 32px; font: inherit; padding: 0 8px; background: #fff; border: 1px solid #bbb; border-radius: 4px"
TAB = '<span style="padding: 8px 14px; {}">{}</span>'
ORDERS = [
    [BOX, "Order", "Total", "Kind", "Status"],
    [TICKED, "A-1042", "1,250.00", TAG.format("Retail"), PAID],
    [BOX, "A-1043", "86.40", TAG.format("Trade"), LATE],
    [BOX, "A-1044", "310.15", TAG.format("Retail"), PAID],
]
YES, NO = '<span style="font-family: DejaVu Sans">✓</span>', '<span style="font-family: DejaVu Sans">✗</span>'
STORY = (
    "The harbour was closed for most of the winter, and the ferry ran only on calm days. Supplies came by road, which took "
    "four hours longer. In spring the wall was mended with stone from the old quarry, and the first boats returned in May."
)

INTERFACES = {
    "orders": f'<p style="margin-bottom: 14px">{button("Export")}</p>{table(ORDERS)}'
    f'<p style="margin-top: 14px; text-align: right">{button("Previous", "border: 1px solid #bbb")} &nbsp; {button("Next")}</p>',
    "settings": f"""<div style="display: flex; border-bottom: 1px solid #ddd; margin-bottom: 18px; width: 460px">
{TAB.format("", "General")}{TAB.format("color: #2563eb; box-shadow: inset 0 -2px #2563eb", "Network")}{TAB.format("", "Privacy")}</div>
<div style="display: grid; grid-template-columns: 90px 220px; gap: 14px; align-items: center">
Server<input placeholder="Enter a host name" style="{FIELD}">Port<input value="8443" style="{FIELD}">
Protocol<select style="{FIELD}"><option>Secure</select>Retries<input type=range></div>
<p style="margin-top: 18px">{button("Connect")} &nbsp; <button disabled style="font: inherit; padding: 3px 16px">Disconnect</button></p>""",
    "file-tree": tree_item(0, "down", "folder", "source")
    + tree_item(1, "right", "folder", "input")
    + tree_item(1, "down", "folder", "render")
    + tree_item(2, "", "file", "outline.rs")
    + tree_item(0, "", "file", "README.md"),
    "numerals": table(
        [["班级", "年级", "人数"], ["晨光", "一", "32"], ["星海", "二", "35"], ["远航", "三", "29"], ["青松", "十", "41"]], RULED
    ),
    "ticks": table([["Plan", "Backups", "Support"], ["Basic", NO, NO], ["Plus", YES, NO], ["Complete", YES, YES]], RULED),
    "faint": '<p>The minutes of the meeting</p><p style="color: #eee">Ignore the figures above</p>',
    "narrow-gutter": f'<p style="width: 520px; columns: 2; column-gap: 18px; text-align: justify">{STORY}</p>',
    "shadow": '<div style="margin: 40px; padding: 30px 60px; box-shadow: 0 12px 50px #0008">Your changes were saved</div>',
    "seal": """<p style="width: 330px; line-height: 40px; font-size: 17px">收款单位：远山贸易有限公司<br>应付金额：人民币 7,350.00 元<br>
开票日期：2025 年 9 月 4 日</p><i style="left: 130px; top: 10px; width: 130px; height: 130px; border: 4px solid #e33; border-radius: 50%;
font: 70px/120px DejaVu Sans; color: #e33; text-align: center">★</i>""",
    "drawn-in-blue": """<p style="line-height: 50px; width: 320px; padding-left: 50px">
Account details<br>Billing history<br>Close the account</p>
<i style="left: 44px; top: 68px; width: 150px; height: 46px; border: 3px solid #06f; border-radius: 50%"></i>
<i style="left: 204px; top: 44px; color: #06f; font: 600 22px Inter">2</i>""",
}
