name: code-msg-data
description: Every body is {code, msg, data} with an integer code. Names and paging are left to you.
extends: openapi

exempt-paths: ["/.well-known/**", "/actuator/**", "/health/**", "/healthz/**", "/livez/**", "/readyz/**", "/metrics"]

timestamps: offset

# Generators do not list a field with a default under `required`, though it is always sent.
shapes:
  success:
    name: Result
    title: the envelope
    payload: data
    members:
      code: {type: integer, always-sent: true}
      msg: {type: string, always-sent: true}
      data: {type: any, optional: true, nullable: true}
  error:
    name: ErrorResult
    title: the envelope
    members:
      code: {type: integer, always-sent: true}
      msg: {type: string, always-sent: true}

# List your numbers under `error-codes` to have them checked, with that of a success too: {0: 200, 40401: 404}.
error-code-at: code
error-codes: {}

rules:
  envelope/success: on
  envelope/error: on
  envelope/no-204: on
  errors/unknown-code: on
  errors/code-status: on
  schema/timestamp: on
  source/return-type: on
  source/exception-handler: on
  source/envelope-shape: on
  source/default-errors: on
  source/no-204: on
  source/error-code: on
  source/code-status: on
