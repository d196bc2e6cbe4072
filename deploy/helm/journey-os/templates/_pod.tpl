{{/*
A pod's spec, from the root and the component's values. It ends within its one container, so the
caller goes on with the command and the variables, indented by four.
*/}}
{{- define "journey.pod" -}}
{{- $root := first . }}{{ $own := last . }}
{{- $claims := dict }}
{{- range list "originals" "vocabularies" "withdrawals" }}
  {{- if and (has . $own.needs) (get $root.Values .).claim }}{{ $_ := set $claims . (get $root.Values .).claim }}{{ end }}
{{- end -}}
# Or a Service's address would be read as a JOURNEY_* setting.
enableServiceLinks: false
automountServiceAccountToken: false
{{- with $own.serviceAccountName }}
serviceAccountName: {{ . }}
{{- end }}
imagePullSecrets: {{ toJson $root.Values.image.pullSecrets }}
nodeSelector: {{ toJson $own.nodeSelector }}
tolerations: {{ toJson $own.tolerations }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
volumes:
  - {name: tmp, emptyDir: {}}
  - {name: home, emptyDir: {}}
  {{- with $root.Values.trust.configMap }}
  - {name: trust, configMap: {name: {{ . }}}}
  {{- end }}
  {{- range $name, $claim := $claims }}
  - {name: {{ $name }}, persistentVolumeClaim: {claimName: {{ $claim }}}}
  {{- end }}
containers:
  - name: journey
    {{- with $root.Values.image }}
    image: "{{ $own.repository | default (required "Set image.repository." .repository) }}:{{ .tag | default $root.Chart.AppVersion }}"
    imagePullPolicy: {{ .pullPolicy }}
    {{- end }}
    resources: {{ toJson $own.resources }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
    volumeMounts:
      - {name: tmp, mountPath: /tmp}
      - {name: home, mountPath: /home/journey}
      {{- if $root.Values.trust.configMap }}
      - {name: trust, mountPath: /etc/journey, readOnly: true}
      {{- end }}
      {{- range keys $claims | sortAlpha }}
      - {name: {{ . }}, mountPath: /var/lib/journey/{{ . }}}
      {{- end }}
{{- end }}
