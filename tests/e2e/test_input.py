"""The real keyboard and mouse, in a real window."""

from harness import GameTest

REPORTER = """
function Main:OnBeginSimulation() print("ready") end
function Main:PrePhysics()
  if Input.AnyPressed() then print("pressed " .. Input.AnyPressed(), Input.Mouse()) end
  if Input.Released("Jump") then print("released Jump") end
  if Input.Wheel() ~= 0 then print("wheel " .. Input.Wheel()) end
  self.typed = (self.typed or "") .. Input.Text()
  if Input.Text() ~= "" then print("typed " .. self.typed) end
end
"""


class Input(GameTest):
    def open(self):
        window = self.window(self.game(main=REPORTER, settings={"Actions": {"Jump": ["space"]}}))
        window.expect("ready")
        return window

    def test_keys_text_buttons_and_wheel_reach_the_game(self):
        window = self.open()
        window.type("Neap 2")
        window.expect("typed Neap 2$")
        window.key("Left")
        window.expect("pressed left\t")
        window.click(50, 60, button=3)
        window.expect(r"pressed mouse2\tVec2\(50, 60\)")
        window.click(50, 60, button=5)
        window.expect("wheel -1")

    def test_the_mouse_is_in_the_view_of_a_letterboxed_window(self):
        window = self.open()
        window.resize(800, 480)
        window.click(180, 100)
        window.expect(r"pressed mouse1\tVec2\(50, 50\)")

    def test_losing_focus_releases_keys(self):
        window = self.open()
        window.hold("space")
        window.expect("pressed space")
        self.window(self.game(), screen=window.screen)
        window.expect("released Jump")
