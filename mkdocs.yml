# `make lint` builds the manual, and `mkdocs serve` shows it. Any broken link or anchor fails the build.
site_name: granubench
site_dir: build/site
strict: true
use_directory_urls: false   # so that the site opens from a disk
theme:
  name: readthedocs
  highlightjs: false        # it would be loaded from another host
  navigation_depth: 2
extra_css: [style.css]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Home: index.md
  - Guide:
      - start.md
      - own-data.md
      - model-paper.md
      - optimizer-paper.md
      - series.md
      - signatures.md
      - using-a-model.md
      - cluster.md
  - Reference:
      - study-file.md
      - command-line.md
      - data.md
      - outputs.md
      - models.md
      - optimizers.md
      - statistics.md
      - python.md
      - extending.md
  - Evidence:
      - findings.md
      - speed.md
