name: Comparing estimators
description: >
  Exercises on the risk of three estimators, with solutions that can be hidden.
create_dir: false
