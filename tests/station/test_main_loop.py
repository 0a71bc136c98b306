import pygame

from controller.station import main_loop
from controller.station.assembly import Installation
from controller.station.station import StopReason


def test_the_display_stays_open_through_a_new_rotation_and_a_restore(tmp_path, monkeypatch):
    settings, calls, pictures = tmp_path / "settings.toml", [], []
    settings.write_text("[screen]\nwindow = [800, 480]\n")
    endings = iter([StopReason.RELOAD, StopReason.RESTORE, StopReason.QUIT])

    def loop(station, screen, watchdog):
        main_loop.run_once(station, screen, 0)
        pictures.append(pygame.image.tostring(pygame.display.get_surface(), "RGB"))
        settings.write_text("[screen]\nwindow = [800, 480]\nrotation = 180\n")
        return next(endings)

    for name in ("set_mode", "quit"):
        real = getattr(pygame.display, name)
        monkeypatch.setattr(
            pygame.display, name, lambda *a, n=name, f=real: (calls.append(n), f(*a))
        )
    monkeypatch.setattr(main_loop, "_loop", loop)
    monkeypatch.setattr(main_loop.archive, "swap_in", lambda data: None)
    main_loop.serve(Installation(tmp_path, settings, appliance=True))
    assert (calls, len(set(pictures))) == (["set_mode", "quit"], 3)
