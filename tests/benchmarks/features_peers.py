"""Runs musif and music21 for the feature benchmarks, in an interpreter that has musif.

It imports nothing of Hardbars, as musif brings dependencies of its own.

    python features_peers.py tables STORE FILE...   each tool's values, kept a file in STORE
    python features_peers.py cost CACHE FILE...     musif's CPU seconds; CACHE is a folder or -
"""

import contextlib
import hashlib
import json
import numbers
import sys
import tempfile
import time
import warnings
from pathlib import Path

MUSIF_FAMILIES = [
    *("core", "ambitus", "melody", "tempo", "density", "texture"),
    *("lyrics", "scale", "key", "dynamics", "rhythm"),
]


def stored(store, tool, path):
    return Path(store) / f"{tool}-{hashlib.sha256(Path(path).read_bytes()).hexdigest()[:20]}.json"


def musif_values(path, cache=None):
    from musif.extract import constants
    from musif.extract.extract import FeaturesExtractor

    if ".krn" not in constants.MUSIC21_FILE_EXTENSIONS:
        constants.MUSIC21_FILE_EXTENSIONS.append(".krn")
    table = FeaturesExtractor(
        None,
        data_dir=str(path),
        features=MUSIF_FAMILIES,
        basic_modules=["scoring"],
        cache_dir=cache,
        parallel=1,
    ).extract()
    return {
        name: float(value) if isinstance(value, numbers.Real) else value
        for name, value in table.iloc[0].dropna().items()
        if isinstance(value, numbers.Real | str) and name not in ("Id", "WindowId", "FileName")
    }


def music21_values(path):
    from music21 import converter, features

    data = features.DataSet(classLabel="")
    data.runParallel = False
    data.addFeatureExtractors(features.extractorsById("all"))
    data.addData(converter.parse(path, forceSource=True, storePickle=False))
    data.process()
    names = data.getAttributeLabels(includeClassLabel=False, includeId=False)
    values = data.getFeaturesAsList(includeClassLabel=False, includeId=False)
    return dict(zip(names, map(float, values), strict=True))


def tables(store, paths):
    for path in paths:
        for tool, values in (("musif", musif_values), ("music21", music21_values)):
            target = stored(store, tool, path)
            if not target.exists():
                try:
                    row = values(path)
                except Exception as error:  # noqa: BLE001 - a peer's failure is a result
                    print(f"{tool} failed on {path}: {error!r}", file=sys.stderr)
                    row = {}
                target.with_suffix(".part").write_text(json.dumps(row))
                target.with_suffix(".part").replace(target)


def cost(cache, paths):
    import musif.extract.extract  # noqa: F401 - imports are not timed

    seconds = []
    for path in paths:
        start = time.process_time()
        musif_values(path, None if cache == "-" else cache)
        seconds.append(time.process_time() - start)
    return seconds


def main():
    warnings.simplefilter("ignore")
    job, folder, *paths = sys.argv[1:]
    # musif writes logs where it stands, and music21 keeps parsed files in the temporary folder.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        tempfile.tempdir = scratch
        with contextlib.redirect_stdout(sys.stderr):
            result = {"tables": tables, "cost": cost}[job](folder, paths)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
