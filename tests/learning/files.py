"""A model and its cases on the disk, for the commands that learn."""

from bneditor.cases.writing import write_coded
from bneditor.formats import write
from tests.learning.sampled import diamond, drawn


def diamond_files(folder, size=600, seed=0):
    network, model, data = diamond(), folder / "diamond.xml", folder / f"cases{seed}.csv"
    write(network, model)
    states = [node.states for node in network.nodes]
    write_coded(data, network.names, states, drawn(network, size, seed))
    return model, data
