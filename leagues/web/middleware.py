from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from engine.remarks import InputError
from leagues.errors import NotSignedIn, Refusal


class RefusalPages(MiddlewareMixin):
    """Show a selector's or service's refusal as a page. The API has answered its own before this."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, NotSignedIn) and "HX-Request" not in request.headers:
            return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
        if isinstance(error, Refusal | InputError):
            status = error.status if isinstance(error, Refusal) else 400
            return render(request, "web/refusal.html", {"message": str(error)}, status=status)
        return None
