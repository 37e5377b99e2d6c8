"""Scenes of text that is hard to read, for `hard_text.rs`."""

ROWS = [("Bolts", "340", "12.40"), ("Washers", "1200", "6.15"), ("Hinges", "48", "31.90"), ("Brackets", "75", "18.00")]
CELL = '<td style="padding: 6px 50px 6px 10px">{}'
STOCK = "".join("<tr>" + "".join(map(CELL.format, row)) for row in [("Part", "Count", "Price"), *ROWS])
NUMBERS = "".join("<tr>" + "".join(f'<td style="padding: 0 24px 0 0">4{row}{cell}07' for cell in range(3)) for row in range(9))
INVERSE = '<div style="background: #11a8cd; color: #000">{}</div>'

HARD_TEXT = {
    "vertical": """<p style="writing-mode: vertical-rl; font-size: 24px; line-height: 42px; letter-spacing: 3px">
今天下午召开工作会议<br>请大家提前准备材料</p>""",
    "skewed-scan": f'<table style="border-collapse: collapse; margin: 24px; rotate: 3deg">{STOCK}</table>',
    "digits-on-rules": f'<table style="border-collapse: collapse; font: 12px/14px Liberation Sans">{NUMBERS}</table>',
    "powers": "<p style='line-height: 32px; font-size: 18px'>About 3 × 10<sup>8</sup> metres<br>Water is H<sub>2</sub>O in any state</p>",
    "typed-rules": """<pre>============== checks begin ==============
found 3 files to check
check_dates.py passed
================= errors =================
_______________ check_sums _______________
expected 14 and found 15</pre>""",
    "inverse-row": f"""<pre>41207 deploy  0.4 backup-agent
{INVERSE.format("41208 deploy 12.0 image-worker")}41209 deploy  0.1 queue-reader</pre>""",
    "fine-print": f"""<p style="font-size: 7px; line-height: 12px; width: 220px">{"Prices include delivery within the city. " * 6}</p>""",
    "link": """<p style="font-size: 18px"><u>https://pages.example.org/photography/upgrade</u></p>""",
}
