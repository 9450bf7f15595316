- id: memind-lint
  name: memind-lint
  description: Holds each OpenAPI document that a commit touches, directly or through a reference, to its contract.
  entry: memind-lint --changed
  language: python
  types_or: [json, yaml, toml]
  require_serial: true
  minimum_pre_commit_version: "2.9.0"
