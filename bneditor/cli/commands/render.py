"""Draw a model with its posteriors as SVG, PDF or PNG. No display is needed."""

import argparse

from ...formats import read
from ...gui.figures import figure_kind, render
from ..evidence_options import add_evidence_options, evidence_from
from ..output import print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a .svg, .pdf or .png file"
    )
    add_evidence_options(parser)


def run(args: argparse.Namespace) -> None:
    kind = figure_kind(args.output)
    network = read(args.model)
    render(network, args.output, evidence=evidence_from(args, network))
    if args.json:
        print_json({"output": args.output, "format": kind})
