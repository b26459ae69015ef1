site_name: minipnn
site_description: A probabilistic neural network, small enough to read
use_directory_urls: false  # so that the pages can also be read straight from the disk

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: indigo
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: indigo
      toggle: {icon: material/weather-sunny, name: Switch to light}
extra_css: [style.css]
extra_javascript: [search.js]
extra:
  # Multiplies a page's search scores, so that the page that explains a term ranks first.
  search_boost: {api: 0.8, benchmarks: 0.2, changelog: 0.1}

nav:
  - index.md
  - Learn: [pnn.md, naive-bayes.md, playground.md, lab.md, tuning.md, evaluation.md, uncertainty.md, change-a-layer.md, source.md, teaching.md]
  - Use: [your-data.md, command-line.md, plugins.md, scikit-learn.md, other-libraries.md, api.md]
  - About: [benchmarks.md, limits.md, contributing.md, changelog.md]

hooks: [docs/hooks.py, docs/reference.py, docs/browser/hook.py]
exclude_docs: |
  *.py
  *.pyc
  /browser/
  /examples/
validation:
  anchors: warn
  omitted_files: warn

markdown_extensions:
  - admonition
  - tables
  - toc: {permalink: true, toc_depth: 3}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.details
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.snippets: {check_paths: true}
  - pymdownx.superfences

plugins:
  - search:
      separator: '[\s\-–,:=()\[\]"/]+|\.(?!\d)'  # so that a name is found inside code too
  - markdown-exec: {ansi: "off"}
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_section_style: list
            extensions: [docs/reference.py]
            # Internal methods and fitted attributes are excluded from the API page.
            filters:
              - "!^_"
              - "^__call__$"
              - "!^(classify_row|clone|fit_neurons|set_fitted_state|set_output_layer|stack_densities)$"
              - "!^(convert_output|format_tables)$"
              - "!^get_(arguments|classes|layers|output_layer|units)$"
              - "!^(base_models|normals|schema|stack|training_rows)_$"
            heading_level: 3
            line_length: 72
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            signature_crossrefs: true
