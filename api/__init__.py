"""The REST API: serializers and views that call services and selectors."""
