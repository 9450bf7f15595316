id: example/no-secret-in-url
summary: Secrets travel in headers or bodies, never in the address.
why: Addresses end up in access logs, browser history and Referer headers.
for: parameter
everywhere: true
where:
  location: [query, path]
require:
  name: {not: {matches: "(?i)(password|secret|api[-_]?key|(access|auth|refresh)[-_]?token)$"}}
message: 'The {location} parameter "{name}" looks like a secret; send it in a header'
examples:
  fail:
    - GET /orders: {parameters: [{name: api_key}]}
      says: The query parameter "api_key"
  pass:
    - GET /orders: {parameters: [{name: pageToken}]}
  skip:
    - GET /orders: {parameters: [{name: X-Api-Key, in: header}]}
