name: rfc-9457
description: Errors are problem details, as RFC 9457 describes them. Results, names and paging are left to you.
extends: openapi

exempt-paths: ["/.well-known/**", "/actuator/**", "/health/**", "/healthz/**", "/livez/**", "/readyz/**", "/metrics"]

media-types: {error: application/problem+json}
timestamps: offset

# Each member may be left out, and others may be added. A body with none of them is some other error format.
shapes:
  error:
    name: ProblemDetail
    title: a problem
    any-of: [type, title, status, detail, instance]
    members:
      type: {type: string, optional: true, nullable: true}
      title: {type: string, optional: true, nullable: true}
      status: {type: integer, optional: true, nullable: true}
      detail: {type: string, optional: true, nullable: true}
      instance: {type: string, optional: true, nullable: true}

# List your problem types under `error-codes` to have them checked.
error-code-at: type
error-codes: {}

rules:
  envelope/error: on
  envelope/media-type: on
  errors/unknown-code: on
  errors/code-status: on
  schema/timestamp: on
  source/return-type: on
  source/exception-handler: on
  source/envelope-shape: on
  source/default-errors: on
  source/media-type: on
  source/error-code: on
  source/code-status: on
