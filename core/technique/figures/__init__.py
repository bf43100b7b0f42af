"""The figures that a teacher sees in the music: scales, Alberti basses, three against two.

They are found from keys, rhythm and metre alone, so the tempo makes no difference to them.
"""

from core.technique.figures.catalogue import FIGURE_NAMED, FIGURES, Figure
from core.technique.figures.found import Figures, FoundFigure, find_figures

__all__ = ["FIGURES", "FIGURE_NAMED", "Figure", "Figures", "FoundFigure", "find_figures"]
