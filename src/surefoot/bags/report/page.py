"""The report as one HTML page, which loads nothing from anywhere."""

import base64
from importlib.resources import files

import cv2
import jinja2
import numpy as np
from plotly.offline import get_plotlyjs

from surefoot.bags.recording import Picture, Recording
from surefoot.bags.report.analysis import CAUSES, Analysis
from surefoot.bags.report.plots import make_plots
from surefoot.perception.picture import coloured

SECTIONS = ("Velocity", "Timing", "Depth", "Joints", "Temperature", "Timeline")
_STRIP = 12
_EVENTS = 500
_OUTLIERS = 20


def _png(picture: Picture) -> str:
    pixels = coloured(picture.frame.image if picture.frame.depth_m is None else picture.frame.depth_m)
    return base64.b64encode(cv2.imencode(".png", pixels[..., ::-1])[1].tobytes()).decode()


def render(recording: Recording, analysis: Analysis) -> str:
    time_s, pictures = recording.time_s, recording.pictures
    shown = [pictures[index] for index in np.linspace(0, len(pictures) - 1, min(_STRIP, len(pictures)), dtype=int)]
    events = [
        *((row, "supervisor", status.describe()) for row, status in recording.statuses),
        *((row, "policy", f"running {policy.name} ({policy.hash})") for row, policy in recording.policies),
        *recording.notices,
    ]
    events.sort(key=lambda event: event[0])
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8")).render(
        recording=recording,
        duration_s=float(time_s[-1]),
        policies=list(dict.fromkeys(f"{policy.name} ({policy.hash})" for _, policy in recording.policies)),
        analysis=analysis,
        causes=CAUSES,
        sections=SECTIONS,
        plots=[vars(plot) for plot in make_plots(recording, analysis.motors)],
        strip=[(time_s[picture.row], _png(picture)) for picture in shown],
        events=[(time_s[row], who, text) for row, who, text in events[:_EVENTS]],
        more_events=max(0, len(events) - _EVENTS),
        outliers=analysis.outliers[:_OUTLIERS],
        plotly=get_plotlyjs(),
    )
