- id: operation/operation-id
  summary: Every operation has an operationId.
  why: Generated clients name their methods after it.
  for: operation
  require:
    id: {present: true}
  message: The operation has no "operationId"; add a unique one

- id: operation/summary
  summary: Every operation has a summary.
  why: It is the operation's title in reference pages and in generated clients.
  for: operation
  require:
    summary: {present: true}
  message: The operation has no "summary"; say in a line what it does

- id: operation/tags
  summary: Every operation has a tag.
  why: Reference pages and generated clients group operations by their tags.
  for: operation
  require:
    tags: {present: true}
  message: The operation has no "tags"; add the group that it belongs to
