- id: memind-lint
  name: memind-lint
  description: Holds each OpenAPI document that a commit touches, directly or through a reference, to its contract.
  entry: memind-lint --changed
  language: python
  types_or: [json, yaml, toml]
  require_serial: true
  minimum_pre_commit_version: "2.9.0"
- id: memind-lint-source
  name: memind-lint (source)
  description: Holds the Python and Java controllers to the contract whenever a commit touches the code.
  entry: memind-lint --changed
  language: python
  types_or: [python, java]
  require_serial: true
  minimum_pre_commit_version: "2.9.0"
