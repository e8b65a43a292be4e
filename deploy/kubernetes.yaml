# First: kubectl create secret generic lexent-keys --from-literal=keys="$(openssl rand -hex 32)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lexent
spec:
  selector:
    matchLabels: { app: lexent }
  template:
    metadata:
      labels: { app: lexent }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "50052"
    spec:
      automountServiceAccountToken: false
      # Service links would add variables such as LEXENT_PORT, which look like settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      containers:
        - name: lexent
          image: lexent:0.1.0
          env:
            - { name: LEXENT_SECURITY__KEYS_FILE, value: /etc/lexent/keys }
            - { name: LEXENT_THREADS, value: "2" }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: monitor, containerPort: 50052 }
          resources:
            requests: { cpu: "2", memory: 1536Mi }
            limits: { memory: 2Gi }
          # Probes cannot use TLS or a key, so they go to the monitor port, which needs neither.
          startupProbe:
            grpc: { port: 50052 }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            grpc: { port: 50052 }
            timeoutSeconds: 5
          readinessProbe:
            grpc: { port: 50052, service: en }
            timeoutSeconds: 5
          lifecycle:
            # Calls keep arriving until every proxy has learnt that the pod is stopping.
            preStop:
              sleep: { seconds: 5 }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
          volumeMounts:
            - { name: keys, mountPath: /etc/lexent, readOnly: true }
      volumes:
        - name: keys
          secret: { secretName: lexent-keys }
---
apiVersion: v1
kind: Service
metadata:
  name: lexent
spec:
  selector: { app: lexent }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: lexent
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: lexent }
  minReplicas: 2
  maxReplicas: 50
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: lexent
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: lexent }
