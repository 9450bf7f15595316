id: example/bounded-input
summary: Every list that a client sends has a maximum length.
why: An unbounded list lets one request take all of a server's memory.
severity: warning
for: field
where:
  type: array
  in_request: true
require:
  maxItems: {present: true}
message: 'A client can send any number of "{name}"; add "maxItems"'
examples:
  fail:
    - POST /orders: {requestBody: {schema: {properties: {lines: {type: array, items: {type: string}}}}}}
      at: lines
  pass:
    - POST /orders: {requestBody: {schema: {properties: {lines: {type: array, maxItems: 50, items: {type: string}}}}}}
  skip:
    - GET /orders: {responses: {200: {schema: {properties: {lines: {type: array, items: {type: string}}}}}}}
