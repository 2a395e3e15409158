openapi: 3.0.3
info:
  title: Kubridge CI/CD
  version: "4"
  description: Updates the images of a workload, or restarts it. Compatible with pipelines written for Kuboard.
security:
  - accessKey: []
  - bearer: []
paths:
  /update-image-tag:
    post:
      operationId: updateImageTag
      summary: Change the images of a workload
      parameters: &parameters
        - $ref: "#/components/parameters/dryRun"
        - $ref: "#/components/parameters/wait"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ImageUpdate" }
      responses: &responses
        "200":
          description: The change was made; with `wait`, it has also rolled out.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Success" }
        "400":
          description: The request is malformed, a key of `images` is doubtful, or the cluster refuses the change.
          content: &failure
            application/json:
              schema: { $ref: "#/components/schemas/Failure" }
        "401": { description: "The key is missing, wrong, disabled or expired, or its user is.", content: *failure }
        "403": { description: "The key's limits, its user's rights or a read-only mark forbid it.", content: *failure }
        "404": { description: There is no such cluster or workload., content: *failure }
        "409": { description: "The workload changed during the call, or during the wait.", content: *failure }
        "413": { description: The body is over 64 KiB., content: *failure }
        "424": { description: "The change was made, but its rollout failed or is held back.", content: *failure }
        "502": { description: The cluster cannot be reached., content: *failure }
        "504": { description: "The change was made, but its rollout did not finish within `wait`.", content: *failure }
        default: { description: Any other failure., content: *failure }
  /restart-workload:
    post:
      operationId: restartWorkload
      summary: Replace the pods of a workload, as its update strategy directs
      parameters: *parameters
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Workload" }
      responses: *responses
components:
  securitySchemes:
    accessKey: { type: apiKey, in: header, name: Kb-Access-Key, description: "`<key>.<secret>`" }
    bearer: { type: http, scheme: bearer, description: The same access key. }
  parameters:
    dryRun:
      name: dryRun
      in: query
      description: The cluster checks the change and does not make it. Nothing is waited for.
      schema: { type: string, enum: [All] }
    wait:
      name: wait
      in: query
      description: Wait up to this long for the rollout, at most `1h`. A number is seconds, and `true` is `5m`.
      schema: { type: string, example: 5m }
  schemas:
    Workload:
      type: object
      required: [cluster, kind, namespace, name]
      properties:
        cluster: { type: string, description: The cluster's id., example: prod }
        kind: { type: string, enum: [deployments, statefulsets, daemonsets] }
        namespace: { type: string, example: default }
        name: { type: string, example: web }
    ImageUpdate:
      allOf:
        - $ref: "#/components/schemas/Workload"
        - type: object
          required: [images]
          properties:
            images:
              type: object
              description: >-
                Each key is a prefix of an old image, and its value the whole new image. A key that names a repository
                matches only that one. A key that matches nothing, or several repositories, fails the whole call.
              minProperties: 1
              additionalProperties: { type: string }
              example: { nginx: "nginx:1.27" }
    Release:
      allOf:
        - $ref: "#/components/schemas/Workload"
        - type: object
          required: [dryRun, generation, images]
          properties:
            dryRun: { type: boolean }
            generation: { type: integer, description: The workload's `metadata.generation` after the change. }
            images:
              type: array
              description: Each container that a key matched. Empty for a restart.
              items:
                type: object
                required: [container, from, to]
                properties: { container: { type: string }, from: { type: string }, to: { type: string } }
            warning: { type: string, description: Why the change will not replace every pod by itself. }
            rollout: { $ref: "#/components/schemas/Rollout" }
    Rollout:
      type: object
      description: Only with `wait`.
      required: [outcome, status, causes]
      properties:
        outcome: { type: string, enum: [complete, failed, held, superseded, timed-out] }
        status: { type: string, description: The last line that `kubectl rollout status` would print. }
        causes: { type: array, items: { type: string } }
    Success:
      type: object
      required: [code, data]
      properties:
        code: { type: integer, enum: [200] }
        data: { $ref: "#/components/schemas/Release" }
    Failure:
      type: object
      description: It has `data` if the change was made and the wait failed.
      required: [code, message]
      properties:
        code: { type: integer, description: The HTTP status. }
        message: { type: string }
        data: { $ref: "#/components/schemas/Release" }
