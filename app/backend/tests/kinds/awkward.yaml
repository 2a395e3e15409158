# A custom resource with every shape that a generated form must handle. A test puts its own group in.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.awkward.test}
spec:
  group: awkward.test
  scope: Namespaced
  names: {plural: gadgets, kind: Gadget}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            description: What the gadget should be.
            required: [size, mode]
            properties:
              size: {type: integer, minimum: 1, maximum: 9, description: "How many cogs it has. See [this](https://a.test) <b>page</b>."}
              mode: {type: string, enum: [Fast, Safe], description: How it runs.}
              level: {type: integer, enum: [1, 2], default: 1}
              spares: {type: integer, default: 0}
              ratio: {type: number, minimum: 0, exclusiveMinimum: true}
              enabled: {type: boolean, default: true}
              port: {x-kubernetes-int-or-string: true}
              bundle: {type: string, format: byte}
              example.com/owner: {type: string, pattern: "^[a-z]+$"}
              "#0": {type: object, properties: {"~1": {type: string}}}
              weights: {type: object, additionalProperties: {type: integer}}
              switches: {type: object, additionalProperties: {type: boolean}}
              zones:
                type: object
                additionalProperties: {type: object, required: [replicas], properties: {replicas: {type: integer}, tags: {type: array, items: {type: string}}}}
              source:
                type: object
                oneOf: [{required: [git]}, {required: [empty]}]
                properties:
                  git: {type: object, required: [url], properties: {url: {type: string}}}
                  empty: {type: object, properties: {medium: {type: string}}}
              rules:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [id]
                items: {type: object, required: [id], properties: {id: {type: string}, after: {type: string, nullable: true}}}
              grid: {type: array, items: {type: array, items: {type: integer}}}
              pairs: {type: array, items: {type: object, additionalProperties: {type: string}}}
              values: {x-kubernetes-preserve-unknown-fields: true}
              open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: string}}}
              template:
                type: object
                properties:
                  metadata: {type: object, properties: {labels: {type: object, additionalProperties: {type: string}}}}
                  spec:
                    type: object
                    properties:
                      containers: {type: array, items: {type: object, required: [name], properties: {name: {type: string}, image: {type: string}}}}
                      volumes: {type: array, items: {type: object, properties: {name: {type: string}}}}
