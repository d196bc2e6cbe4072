{{- range $name, $own := include "journey.services" . | fromYaml }}
{{- $it := list $ $name }}
{{- $scales := gt (int $own.maxReplicas) (int $own.replicas) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "journey.metadata" $it | nindent 2 }}
spec:
  {{- if not $scales }}
  replicas: {{ int $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "journey.labels" $it | nindent 6 }}
  template:
    metadata:
      annotations: {{ toJson $own.podAnnotations }}
      labels:
        {{- include "journey.labels" $it | nindent 8 }}
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "journey.labels" $it | nindent 14 }}
      {{- include "journey.pod" (list $ $own) | nindent 6 }}
          args: [run, {{ $name }}]
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 120
          # It stays alive while it waits for a store, so an outage restarts nothing.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Requests keep coming until every node has heard that the pod is going.
            preStop: {exec: {command: [sleep, "5"]}}
          env:
            {{- $urls := include "journey.urls" (list $ (has "secret" $own.needs)) }}
            {{- include "journey.plain" (merge (deepCopy $own.env) (dict "JOURNEY_SERVICE_URLS" $urls)) | indent 12 }}
            {{- include "journey.sharedEnv" (list $ $name $own.needs) | indent 12 }}
            {{- include "journey.ownEnv" (list $ $name $own.needs "JOURNEY_") | indent 12 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "journey.metadata" $it | nindent 2 }}
spec:
  selector:
    {{- include "journey.labels" $it | nindent 4 }}
  ports:
    - {name: http, port: 8000, targetPort: http}
{{- if or $scales (gt (int $own.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "journey.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "journey.labels" $it | nindent 6 }}
{{- end }}
{{- if $scales }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "journey.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "journey.name" $it }}}
  minReplicas: {{ max 1 (int $own.replicas) }}
  maxReplicas: {{ int $own.maxReplicas }}
  metrics:
    # A replica works on about one core, whatever it has requested.
    - type: Resource
      resource: {name: cpu, target: {type: AverageValue, averageValue: 600m}}
{{- end }}
{{- end }}
