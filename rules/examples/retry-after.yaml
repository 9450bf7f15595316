id: example/retry-after
summary: A 429 or a 503 says when to try again.
why: Without Retry-After, every client guesses, and they all come back at once.
severity: warning
for: response
where:
  status: [429, 503]
require:
  headers: {includes: Retry-After}
message: The {status} response does not say when to try again; document the Retry-After header
examples:
  fail:
    - GET /orders: {responses: {200: {}, 429: {}}}
      at: "429"
  pass:
    - GET /orders: {responses: {200: {}, 429: {headers: {Retry-After: {schema: {type: integer}}}}}}
  skip:
    - GET /orders: {responses: {200: {}, 404: {}}}
