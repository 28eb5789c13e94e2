"""Write the sample 成因标注 file: the simulator's true causes for the sample county's low 台区."""

import pandas as pd

from core import columns
from core.files import SAMPLES
from tools.simulator.__main__ import PLANS, SAMPLE_SEED
from tools.simulator.county import DEFECTS, LOW, County, simulate_county
from tools.simulator.exports import MARK


def labels_of(county: County) -> pd.DataFrame:
    """What staff would confirm if they checked every low 台区."""
    low = county.key[(county.key[LOW] == "是") & (county.key[columns.MAIN_CAUSE] != "")]
    others = [
        "、".join(cause for cause in defects.split("、") if cause != main)
        for main, defects in zip(low[columns.MAIN_CAUSE], low[DEFECTS], strict=True)
    ]
    return low[[columns.AREA_ID, columns.MAIN_CAUSE]].assign(**{columns.OTHER_CAUSES: others})


def main() -> None:
    path = SAMPLES / "labels" / f"成因标注{MARK}.csv"
    path.parent.mkdir(exist_ok=True)
    labels = labels_of(simulate_county(SAMPLE_SEED, PLANS["sample"]))
    labels.to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\n")
    print(f"{len(labels)} labels: {path}")


if __name__ == "__main__":
    main()
