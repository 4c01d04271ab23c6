from django.core.wsgi import get_wsgi_application

from flipflop.boot import choose_settings

choose_settings()
application = get_wsgi_application()
