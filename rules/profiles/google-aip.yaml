name: google-aip
description: Google's API Improvement Proposals, as far as an API's HTTP and JSON form shows them.
extends: openapi

# AIP-185: v1, v2beta, v1alpha3.
prefixes: ["/v{n}{stage}/"]
exempt-paths: ["/.well-known/**", "/actuator/**", "/health/**", "/healthz/**", "/livez/**", "/readyz/**", "/metrics"]

# AIP-140 and AIP-126, after protobuf's mapping to JSON. A path's variables never travel, and generators differ on them.
casing:
  fields: camelCase
  query-parameters: camelCase
  enums: UPPER_SNAKE_CASE
  # Google's front end gives every method these parameters, and these values of `alt`.
  allowed-names: [access_token, oauth_token, upload_protocol]
  allowed-values: [json, media, proto]
timestamps: offset

# Protobuf has no required fields, and leaves out those that are empty.
shapes:
  error:  # AIP-193
    name: Error
    title: an AIP error
    payload: error
    members:
      error: {type: error-status, always-sent: true}
  error-status:
    name: ErrorStatus
    title: an error's status
    members:
      code: {type: integer, always-sent: true}
      message: {type: string, always-sent: true}
      status: {type: string, always-sent: true}
      details: {type: array, items: object, optional: true}
  page:  # AIP-132 and AIP-158
    name: ListResponse
    title: a list response
    members:
      "{resource}": {type: array, omissible: true}
      nextPageToken: {type: string, omissible: true}
      unreachable: {type: array, optional: true}  # AIP-217: a list too, and not the page's

# The names of google.rpc.Code.
error-code-at: error.status
error-codes:
  INVALID_ARGUMENT: 400
  FAILED_PRECONDITION: 400
  OUT_OF_RANGE: 400
  UNAUTHENTICATED: 401
  PERMISSION_DENIED: 403
  NOT_FOUND: 404
  ALREADY_EXISTS: 409
  ABORTED: 409
  RESOURCE_EXHAUSTED: 429
  CANCELLED: 499
  UNKNOWN: 500
  INTERNAL: 500
  DATA_LOSS: 500
  UNIMPLEMENTED: 501
  UNAVAILABLE: 503
  DEADLINE_EXCEEDED: 504

# A size that is too large is cut down and not refused, so there is no maximum to state.
pagination:
  page-parameter: pageToken
  size-parameter: pageSize
  signals: [pageSize, perPage, page, cursor]
  page-spellings: [page, offset, cursor, nextPageToken, nextToken]
  size-spellings: [perPage, limit, maxResults]

rules:
  envelope/error: on
  errors/unknown-code: on
  errors/code-status: on
  pagination: on
  naming/field-case: on
  naming/parameter-case: on
  naming/enum-case: on
  versioning/path-prefix: on
  schema/timestamp: on
  source/return-type: on
  source/exception-handler: on
  source/envelope-shape: on
  source/default-errors: on
  source/error-code: on
  source/code-status: on
  source/page-result: on
  source/parameters: on
  source/field-case: on
  source/parameter-case: on
  source/enum-case: on
  source/timestamp: on
