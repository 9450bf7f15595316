id: example/idempotency-key
summary: A POST that creates something or queues work takes an Idempotency-Key header.
why: A client that times out cannot tell whether the request arrived. With a key, it can safely send it again.
for: operation
where:
  method: post
  statuses: {includes-any: [201, 202]}
require:
  headers: {includes: Idempotency-Key}
message: "{label} cannot be retried safely; take an Idempotency-Key header"
examples:
  fail:
    - POST /orders: {responses: {201: {}}}
      at: post
  pass:
    - POST /orders: {parameters: [{name: Idempotency-Key, in: header}], responses: {201: {}}}
  skip:
    - POST /orders/search: {responses: {200: {}}}
