"""Large cities that no time zone is named after, by the zone whose time they keep.

A name that large cities in different zones share, such as Birmingham or Hyderabad, is left out:
a wrong guess would be worse than a question.
"""

_BY_ZONE = {
    "Africa/Cairo": "Alexandria, Giza",
    "Africa/Casablanca": "Rabat",
    "Africa/Johannesburg": "Cape Town, Durban, Pretoria",
    "Africa/Lagos": "Abuja, Ibadan, Kano",
    "America/Bogota": "Cali, Medellin",
    "America/Chicago": "Austin, Dallas, Houston, Minneapolis, Nashville, New Orleans, San Antonio",
    "America/Denver": "Salt Lake City",
    "America/Edmonton": "Calgary",
    "America/Guayaquil": "Quito",
    "America/Los_Angeles": "Las Vegas, Sacramento, San Diego, San Francisco, Seattle",
    "America/Mexico_City": "Guadalajara, Puebla",
    "America/New_York": "Atlanta, Boston, Miami, New York City, Philadelphia, Washington DC",
    "America/Sao_Paulo": "Belo Horizonte, Brasilia, Rio de Janeiro",
    "America/Toronto": "Ottawa",
    "Asia/Dhaka": "Chattogram, Chittagong",
    "Asia/Dubai": "Abu Dhabi",
    "Asia/Ho_Chi_Minh": "Hanoi, Ho Chi Minh City",
    "Asia/Jakarta": "Bandung, Surabaya",
    "Asia/Karachi": "Faisalabad, Islamabad, Lahore",
    "Asia/Kolkata": "Ahmedabad, Bangalore, Bengaluru, Chennai, Delhi, Mumbai, New Delhi, Pune",
    "Asia/Riyadh": "Jeddah",
    "Asia/Seoul": "Busan",
    "Asia/Shanghai": "Beijing, Chengdu, Guangzhou, Hangzhou, Nanjing, Shenzhen, Tianjin, Wuhan",
    "Asia/Tokyo": "Fukuoka, Kyoto, Nagoya, Osaka, Yokohama",
    "Europe/Berlin": "Cologne, Frankfurt, Hamburg, Munich",
    "Europe/Istanbul": "Ankara, Izmir",
    "Europe/London": "Edinburgh, Glasgow, Manchester",
    "Europe/Madrid": "Barcelona",
    "Europe/Moscow": "Saint Petersburg",
    "Europe/Paris": "Lyon, Marseille",
    "Europe/Rome": "Milan, Naples",
    "Pacific/Auckland": "Christchurch, Wellington",
}

CITIES = {city: zone for zone, cities in _BY_ZONE.items() for city in cities.split(", ")}
