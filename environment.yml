# For Windows and macOS, where PyPI has no PyBullet wheels. From the checkout:
#     conda env create -f environment.yml && conda activate portal-game && portal-game
name: portal-game
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pybullet
  - pip
  - pip:
      - --editable .
